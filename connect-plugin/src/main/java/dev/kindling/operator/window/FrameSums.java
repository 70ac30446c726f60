package dev.kindling.operator.window;

import dev.kindling.kernels.vector.FlatVector;

/** Sums of integers over frames, each as the difference of two running totals. */
final class FrameSums {
  /** Covers the rounding of the doubles in which bounds are estimated. */
  private static final double MARGIN = 1 + 1e-12;

  private FrameSums() {}

  /** A bound on the magnitude of the values that pass. */
  static double largest(FlatVector column, int[] counts) {
    long[] values = column.values();
    long[] high = column.high();
    long largest = 0;
    long largestHigh = 0;
    for (int row = 0; row < column.size(); row++) {
      if (counts[row + 1] != counts[row]) {
        long sign = values[row] >> 63;
        if (high == null || high[row] == sign) {
          largest = Math.max(largest, values[row] ^ sign);
        } else {
          largestHigh = Math.max(largestHigh, (high[row] ^ (high[row] >> 63)) + 1);
        }
      }
    }
    return Math.max(largest + 1.0, largestHigh * 0x1p64) * MARGIN;
  }

  /** Sums in 64 bits, which wrap around as Spark's do. */
  static long[] narrow(long[] values, int[] counts, FrameBounds frames) {
    int rows = counts.length - 1;
    long[] totals = new long[rows + 1];
    long total = 0;
    for (int row = 0; row < rows; row++) {
      total += values[row] & (counts[row] - counts[row + 1]);
      totals[row + 1] = total;
    }
    long[] sums = new long[rows];
    for (int row = 0; row < rows; row++) {
      sums[row] = totals[frames.ends()[row]] - totals[frames.starts()[row]];
    }
    return sums;
  }

  /** The upper halves that make 128-bit sums of those from {@link #narrow}. */
  static long[] upperHalves(FlatVector column, int[] counts, FrameBounds frames) {
    int rows = column.size();
    long[] low = new long[rows + 1];
    long[] high = new long[rows + 1];
    for (int row = 0; row < rows; row++) {
      long mask = (long) counts[row] - counts[row + 1];
      low[row + 1] = low[row] + (column.values()[row] & mask);
      long carry = Long.compareUnsigned(low[row + 1], low[row]) < 0 ? 1 : 0;
      high[row + 1] = high[row] + (column.high(row) & mask) + carry;
    }
    long[] sums = new long[rows];
    for (int row = 0; row < rows; row++) {
      int start = frames.starts()[row];
      int end = frames.ends()[row];
      sums[row] =
          high[end] - high[start] - (Long.compareUnsigned(low[end], low[start]) < 0 ? 1 : 0);
    }
    return sums;
  }
}
