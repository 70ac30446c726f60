package dev.kindling.cache;

import static java.util.Objects.requireNonNull;

import dev.kindling.columns.DictionarySource;
import dev.kindling.kernels.data.Column;
import java.nio.ByteBuffer;

/** Strings with few distinct values, which shows kernels its dictionary. */
final class DictionaryVector extends BytesVector implements DictionarySource {
  DictionaryVector(ColumnType type, int rows, Header header, ByteBuffer in) {
    super(type, rows, header, in);
  }

  @Override
  public Object dictionaryIdentity() {
    return entries.data();
  }

  @Override
  public void readIds(int from, int count, Column into) {
    requireNonNull(ids).read(from, count, into.ints());
    readValidity(from, count, into);
  }
}
