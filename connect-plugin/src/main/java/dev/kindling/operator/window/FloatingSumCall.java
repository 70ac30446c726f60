package dev.kindling.operator.window;

import dev.kindling.exec.Budget;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * {@code sum} of floats and doubles, and {@code avg} of those and of integers. Spark adds a frame's
 * values as doubles from first to last, and any other order would round differently. So a frame
 * whose start has moved is added up again, unless all values are whole and no sum can be rounded.
 */
record FloatingSumCall(int column, QualifyingRows filter, FrameSpec frame, boolean average)
    implements WindowCall {
  /** A task looks whether it has been cancelled after this many additions, some milliseconds. */
  private static final long ADDITIONS_BETWEEN_CHECKS = 1 << 24;

  @Override
  public Vector evaluate(WindowRows rows) {
    int[] counts = filter.countBefore(rows.batch());
    FrameBounds frames = rows.frames(frame);
    double[] values = doubles(rows.batch().column(column).flat(), counts);
    long[] whole =
        frame.lower() instanceof FrameSpec.Unbounded ? null : whole(values, frames.widest());
    long[] sums = whole == null ? addInOrder(values, frames) : addExactly(whole, counts, frames);
    for (int row = 0; average && row < sums.length; row++) {
      int count = counts[frames.ends()[row]] - counts[frames.starts()[row]];
      sums[row] = Double.doubleToRawLongBits(Double.longBitsToDouble(sums[row]) / count);
    }
    return new FlatVector(
        ValueType.DOUBLE, sums.length, sums, QualifyingRows.occupied(counts, frames));
  }

  /** A row that does not pass is 0.0, which changes no sum that began at 0.0. */
  private static double[] doubles(FlatVector column, int[] counts) {
    long[] bits = column.values();
    ValueType type = column.type();
    double[] values = new double[column.size()];
    for (int row = 0; row < values.length; row++) {
      long value = bits[row] & (counts[row] - counts[row + 1]);
      if (type == ValueType.DOUBLE) {
        values[row] = Double.longBitsToDouble(value);
      } else if (type == ValueType.FLOAT) {
        values[row] = Float.intBitsToFloat((int) value);
      } else {
        values[row] = (double) value;
      }
    }
    return values;
  }

  /** The values as longs, if any {@code widest} of them add up without rounding. */
  private static long @Nullable [] whole(double[] values, int widest) {
    double limit = 0x1p52 / Math.max(1, widest);
    long[] whole = new long[values.length];
    for (int row = 0; row < values.length; row++) {
      whole[row] = (long) values[row];
      if ((double) whole[row] != values[row] || Math.abs(values[row]) > limit) {
        return null;
      }
    }
    return whole;
  }

  private static long[] addExactly(long[] values, int[] counts, FrameBounds frames) {
    long[] sums = FrameSums.narrow(values, counts, frames);
    for (int row = 0; row < sums.length; row++) {
      sums[row] = Double.doubleToRawLongBits((double) sums[row]);
    }
    return sums;
  }

  private static long[] addInOrder(double[] values, FrameBounds frames) {
    long[] sums = new long[values.length];
    double sum = 0;
    long additions = 0;
    for (int row = 0, start = 0, next = 0; row < sums.length; row++) {
      if (frames.starts()[row] != start) {
        start = frames.starts()[row];
        next = start;
        sum = 0;
      }
      int end = frames.ends()[row];
      additions += end - next;
      for (; next < end; next++) {
        sum += values[next];
      }
      sums[row] = Double.doubleToRawLongBits(sum);
      if (additions > ADDITIONS_BETWEEN_CHECKS) {
        additions = 0;
        Budget.checkpoint();
      }
    }
    return sums;
  }
}
