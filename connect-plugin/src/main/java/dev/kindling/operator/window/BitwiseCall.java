package dev.kindling.operator.window;

import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Vector;

/**
 * {@code bit_and}, {@code bit_or} or {@code bit_xor} over a frame. The frame is cut in two: the
 * front part has a result from each of its rows on, and the back part one running result. The cut
 * moves to the frame's end when the start passes it, so each row is read twice.
 */
record BitwiseCall(Kind kind, int column, QualifyingRows filter, FrameSpec frame)
    implements WindowCall {
  enum Kind {
    AND,
    OR,
    XOR
  }

  @Override
  public Vector evaluate(WindowRows rows) {
    int[] counts = filter.countBefore(rows.batch());
    int[] passing = QualifyingRows.passing(counts);
    FrameBounds frames = rows.frames(frame);
    FlatVector input = rows.batch().column(column).flat();
    long[] values = input.values();
    long identity = kind == Kind.AND ? -1 : 0;
    long[] front = new long[passing.length];
    long[] results = new long[rows.size()];
    long back = identity;
    // The positions count only the rows that pass.
    for (int row = 0, cut = 0, next = 0; row < results.length; row++) {
      int start = counts[frames.starts()[row]];
      int end = counts[frames.ends()[row]];
      if (start >= cut) {
        cut = end;
        next = end;
        back = identity;
        front[end] = identity;
        for (int i = end - 1; i >= start; i--) {
          front[i] = combine(front[i + 1], values[passing[i]]);
        }
      }
      for (; next < end; next++) {
        back = combine(back, values[passing[next]]);
      }
      results[row] = combine(front[start], back);
    }
    return new FlatVector(
        input.type(), results.length, results, QualifyingRows.occupied(counts, frames));
  }

  private long combine(long left, long right) {
    return switch (kind) {
      case AND -> left & right;
      case OR -> left | right;
      case XOR -> left ^ right;
    };
  }
}
