package dev.kindling.operator.window;

import dev.kindling.kernels.data.Bits;

/** For each row, a run of rows from its start up to its end. Neither falls from row to row. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record FrameBounds(int[] starts, int[] ends) {
  /** Each row's run, where a set bit begins a run. The first row does in any case. */
  static FrameBounds between(long[] changes, int rows) {
    int[] starts = new int[rows];
    int[] ends = new int[rows];
    for (int row = 0, start = 0; row < rows; row++) {
      start = Bits.get(changes, row) ? row : start;
      starts[row] = start;
    }
    for (int row = rows - 1, end = rows; row >= 0; row--) {
      ends[row] = end;
      end = Bits.get(changes, row) ? row : end;
    }
    return new FrameBounds(starts, ends);
  }

  int widest() {
    int widest = 0;
    for (int row = 0; row < starts.length; row++) {
      widest = Math.max(widest, ends[row] - starts[row]);
    }
    return widest;
  }

  boolean repeats(int row) {
    return row > 0 && starts[row] == starts[row - 1] && ends[row] == ends[row - 1];
  }
}
