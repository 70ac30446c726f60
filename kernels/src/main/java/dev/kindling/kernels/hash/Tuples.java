package dev.kindling.kernels.hash;

import dev.kindling.kernels.vector.Batch;

/** The rows of one batch as codes, with room to work on them. It is for one thread. */
final class Tuples {
  /** By column and then by row. */
  final long[][] codes;

  /** By column, whether a code may be {@link KeyEncoder#NULL}. */
  final boolean[] nullable;

  int rows;

  /** For each row, its hash or its cell. */
  long[] places = {};

  int[] pending = {};

  Tuples(int width) {
    codes = new long[width][];
    nullable = new boolean[width];
  }

  void start(int count) {
    rows = count;
    if (places.length < count) {
      places = new long[Math.max(count, Math.min(2 * count, Batch.MAX_ROWS))];
      pending = new int[places.length];
    }
  }
}
