package dev.kindling.operator.window;

import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;

/** {@code count} over a frame. */
record CountCall(QualifyingRows filter, FrameSpec frame) implements WindowCall {
  @Override
  public Vector evaluate(WindowRows rows) {
    int[] counts = filter.countBefore(rows.batch());
    FrameBounds frames = rows.frames(frame);
    long[] values = new long[rows.size()];
    for (int row = 0; row < values.length; row++) {
      values[row] = (long) counts[frames.ends()[row]] - counts[frames.starts()[row]];
    }
    return new FlatVector(ValueType.LONG, values.length, values, null);
  }
}
