package dev.kindling.bridge;

import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;

/** Reads unscaled decimals as rows and Parquet files hold them: big-endian two's complement. */
public final class DecimalBytes {
  private DecimalBytes() {}

  /** The lower 64 bits. No bytes at all stand for 0. */
  public static long low(byte[] data, int start, int length) {
    long value = length == 0 ? 0 : data[start] >> 7;
    for (int i = Math.max(0, length - Long.BYTES); i < length; i++) {
      value = value << Byte.SIZE | (data[start + i] & 0xFF);
    }
    return value;
  }

  /** The next 64 bits. */
  public static long high(byte[] data, int start, int length) {
    if (length > Long.BYTES) {
      return low(data, start, length - Long.BYTES);
    }
    return length == 0 ? 0 : data[start] >> 7;
  }

  /** Each row's bytes, of at most 16, as a number. */
  public static FlatVector toInt128(BytesVector bytes) {
    int rows = bytes.size();
    byte[] data = bytes.data();
    int[] starts = bytes.starts();
    int[] lengths = bytes.lengths();
    long[] low = new long[rows];
    long[] high = new long[rows];
    long wide = 0;
    for (int row = 0; row < rows; row++) {
      low[row] = low(data, starts[row], lengths[row]);
      high[row] = high(data, starts[row], lengths[row]);
      wide |= high[row] ^ (low[row] >> 63);
    }
    return new FlatVector(ValueType.INT128, rows, low, wide == 0 ? null : high, bytes.validity());
  }
}
