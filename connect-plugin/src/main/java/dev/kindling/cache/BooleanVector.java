package dev.kindling.cache;

import dev.kindling.columns.BlockSource;
import dev.kindling.kernels.data.Column;
import java.nio.ByteBuffer;

/** Booleans, one bit each. */
final class BooleanVector extends CachedVector implements BlockSource {
  private final Bitmap values;

  BooleanVector(ColumnType type, int rows, Header header, ByteBuffer in) {
    super(type, rows, header, in);
    values = new Bitmap(in, rows);
  }

  @Override
  public void read(int from, int count, Column into) {
    values.read(from, count, into.bits());
    readValidity(from, count, into);
  }

  @Override
  public boolean getBoolean(int row) {
    return values.get(row);
  }

  @Override
  void write(RowChunk chunk, int field) {
    for (int row = 0; row < chunk.count(); row++) {
      chunk.setSlot(row, field, values.get(chunk.from() + row) ? 1 : 0);
    }
    writeNulls(chunk, field);
  }
}
