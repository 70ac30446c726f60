package dev.kindling.parquet;

import dev.kindling.columns.DictionarySource;
import dev.kindling.kernels.data.Column;
import org.apache.spark.sql.types.StringType;

/** Strings that are all in their column chunk's dictionary, which it shows to kernels. */
final class DictionaryVector extends BytesVector implements DictionarySource {
  private final int[] rowIds;

  DictionaryVector(StringType type, Validity validity, Strings dictionary, int[] ids) {
    super(type, validity, dictionary, ids);
    rowIds = ids;
  }

  @Override
  public Object dictionaryIdentity() {
    return values;
  }

  @Override
  public void readIds(int from, int rows, Column into) {
    validity.read(from, rows, into);
    System.arraycopy(rowIds, from, into.ints(), 0, rows);
  }
}
