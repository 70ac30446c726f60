package dev.kindling.parquet;

import dev.kindling.columns.BlockSource;
import dev.kindling.columns.Unscaled;
import dev.kindling.kernels.data.Column;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.FloatType;
import org.jspecify.annotations.Nullable;

/** Numbers of any type, each in a {@code long}: a value for each row, or a dictionary and ids. */
final class NumberVector extends DecodedVector implements BlockSource {
  private long[] values = {};
  private int @Nullable [] ids;

  NumberVector(DataType type, Validity validity) {
    super(type, validity);
  }

  NumberVector show(long[] newValues, int @Nullable [] newIds) {
    values = newValues;
    ids = newIds;
    return this;
  }

  @Override
  public void read(int from, int rows, Column into) {
    validity.read(from, rows, into);
    switch (into.lane()) {
      case INT -> readInts(from, rows, into.ints());
      case LONG -> readLongs(from, rows, into.longs());
      case DOUBLE -> {
        if (type instanceof FloatType) {
          readFloats(from, rows, into.doubles());
        } else {
          readDoubles(from, rows, into.doubles());
        }
      }
      case BOOL -> throw new IllegalArgumentException(type.sql() + " is not held in bits");
    }
  }

  private void readInts(int from, int rows, int[] into) {
    for (int i = 0; i < rows; i++) {
      into[i] = getInt(from + i);
    }
  }

  private void readLongs(int from, int rows, long[] into) {
    if (ids == null) {
      System.arraycopy(values, from, into, 0, rows);
      return;
    }
    for (int i = 0; i < rows; i++) {
      into[i] = values[ids[from + i]];
    }
  }

  private void readFloats(int from, int rows, double[] into) {
    for (int i = 0; i < rows; i++) {
      into[i] = getFloat(from + i);
    }
  }

  private void readDoubles(int from, int rows, double[] into) {
    for (int i = 0; i < rows; i++) {
      into[i] = getDouble(from + i);
    }
  }

  @Override
  public long getLong(int row) {
    return values[ids == null ? row : ids[row]];
  }

  @Override
  public byte getByte(int row) {
    return (byte) getLong(row);
  }

  @Override
  public short getShort(int row) {
    return (short) getLong(row);
  }

  @Override
  public int getInt(int row) {
    return (int) getLong(row);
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
}
