package dev.kindling.parquet;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Strings or binary values: one for each row, or a dictionary and ids. */
sealed class BytesVector extends DecodedVector permits DictionaryVector {
  final Strings values;
  private final int @Nullable [] ids;

  BytesVector(DataType type, Validity validity, Strings values, int @Nullable [] ids) {
    super(type, validity);
    this.values = values;
    this.ids = ids;
  }

  @Override
  public final @Nullable UTF8String getUTF8String(int row) {
    return isNullAt(row) ? null : values.view(ids == null ? row : ids[row]);
  }

  @Override
  public final byte @Nullable [] getBinary(int row) {
    return isNullAt(row) ? null : values.copy(ids == null ? row : ids[row]);
  }
}
