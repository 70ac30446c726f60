package dev.kindling.source.parquet;

/** What turns a stored number into its SQL type's. Floating values are held as their bits. */
enum Conversion {
  NONE,
  TO_BYTE,
  TO_SHORT,
  TO_INT,
  UNSIGNED_INT,
  /** Milliseconds to microseconds, or those to nanoseconds. */
  TIMES_1000,
  INT_TO_DOUBLE,
  FLOAT_TO_DOUBLE;

  void apply(long[] values, int from, int to) {
    switch (this) {
      case NONE -> {}
      case TO_BYTE -> keepSigned(Byte.SIZE, values, from, to);
      case TO_SHORT -> keepSigned(Short.SIZE, values, from, to);
      case TO_INT -> keepSigned(Integer.SIZE, values, from, to);
      case UNSIGNED_INT -> {
        for (int i = from; i < to; i++) {
          values[i] &= 0xFFFF_FFFFL;
        }
      }
      case TIMES_1000 -> {
        for (int i = from; i < to; i++) {
          values[i] = Math.multiplyExact(values[i], 1000L);
        }
      }
      case INT_TO_DOUBLE -> {
        for (int i = from; i < to; i++) {
          values[i] = Double.doubleToRawLongBits((int) values[i]);
        }
      }
      case FLOAT_TO_DOUBLE -> {
        for (int i = from; i < to; i++) {
          values[i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) values[i]));
        }
      }
    }
  }

  private static void keepSigned(int bits, long[] values, int from, int to) {
    int dropped = Long.SIZE - bits;
    for (int i = from; i < to; i++) {
      values[i] = values[i] << dropped >> dropped;
    }
  }
}
