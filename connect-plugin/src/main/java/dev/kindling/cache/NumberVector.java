package dev.kindling.cache;

import dev.kindling.cache.ColumnType.Kind;
import dev.kindling.columns.BlockSource;
import dev.kindling.columns.Unscaled;
import dev.kindling.kernels.data.Column;
import java.nio.ByteBuffer;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/** Values of up to 64 bits: integers, the bits of floats and doubles, and unscaled decimals. */
final class NumberVector extends CachedVector implements BlockSource {
  private final Packed values;

  NumberVector(ColumnType type, int rows, Header header, ByteBuffer in) {
    super(type, rows, header, in);
    values = new Packed(in, rows);
  }

  @Override
  public void read(int from, int count, Column into) {
    switch (into.lane()) {
      case INT -> values.read(from, count, into.ints());
      case LONG -> values.read(from, count, into.longs());
      case DOUBLE -> {
        if (columnType.kind() == Kind.FLOAT) {
          values.readFloats(from, count, into.doubles());
        } else {
          values.readDoubles(from, count, into.doubles());
        }
      }
      case BOOL -> throw new IllegalArgumentException(type.sql() + " has no boolean lane");
    }
    readValidity(from, count, into);
  }

  @Override
  public byte getByte(int row) {
    return (byte) values.get(row);
  }

  @Override
  public short getShort(int row) {
    return (short) values.get(row);
  }

  @Override
  public int getInt(int row) {
    return (int) values.get(row);
  }

  @Override
  public long getLong(int row) {
    return values.get(row);
  }

  @Override
  public float getFloat(int row) {
    return Float.intBitsToFloat(getInt(row));
  }

  @Override
  public double getDouble(int row) {
    return Double.longBitsToDouble(getLong(row));
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    return isNullAt(row) ? null : Unscaled.toDecimal(getLong(row), precision, scale);
  }

  @Override
  void reserve(RowChunk chunk) {
    if (columnType.kind() == Kind.WIDE_DECIMAL) {
      chunk.reservePairs();
    }
  }

  @Override
  void write(RowChunk chunk, int field) {
    long[] numbers = chunk.numbers();
    values.read(chunk.from(), chunk.count(), numbers);
    if (columnType.kind() == Kind.WIDE_DECIMAL) {
      writeWideDecimals(chunk, field, numbers);
      return;
    }
    // Rows are compared and hashed by their bytes, so the rest of a slot must be zero.
    long mask = -1L >>> (Long.SIZE - columnType.slotBytes() * Byte.SIZE);
    for (int row = 0; row < chunk.count(); row++) {
      chunk.setSlot(row, field, numbers[row] & mask);
    }
    writeNulls(chunk, field);
  }

  /** Writes each value as the bytes of {@code BigInteger.toByteArray}. */
  private void writeWideDecimals(RowChunk chunk, int field, long[] unscaled) {
    for (int row = 0; row < chunk.count(); row++) {
      if (isNullAt(chunk.from() + row)) {
        chunk.setNull(row, field);
        chunk.appendPair(row, field, 0, 0, 0);
      } else {
        long value = unscaled[row];
        int bytes = (Long.SIZE - Long.numberOfLeadingZeros(value ^ value >> 63)) / Byte.SIZE + 1;
        long bigEndian = Long.reverseBytes(value << (Long.SIZE - bytes * Byte.SIZE));
        chunk.appendPair(row, field, bigEndian, 0, bytes);
      }
    }
  }
}
