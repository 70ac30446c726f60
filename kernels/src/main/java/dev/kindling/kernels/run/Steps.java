package dev.kindling.kernels.run;

import java.util.Arrays;

/** A step function of longs that is periodic in the end, as a loop over a block. */
final class Steps implements Loops {
  /** In microseconds a bucket is 25 days, so nearly all hold one step or none. */
  private static final int BUCKET_BITS = 41;

  /** Up to this many steps in a block, passing over it for each is faster than looking rows up. */
  private static final int FEW = 12;

  private final long[] starts;
  private final long[] values;
  private final long first;
  private final long end;
  private final long period;

  /** For each bucket, the number of steps that start at or before its beginning. */
  private final char[] stepsBefore;

  /**
   * Indexes the steps.
   *
   * @param starts where each step starts, in order; at least one
   * @param values the value before the first step, and then that of each
   * @param end from here on, the last {@code period} before it repeats
   */
  Steps(long[] starts, long[] values, long end, long period) {
    this.starts = Arrays.copyOf(starts, starts.length + 1);
    this.starts[starts.length] = Long.MAX_VALUE;
    this.values = values;
    this.first = starts[0] - 1;
    this.end = end;
    this.period = period;
    stepsBefore = new char[(int) ((end - first) >>> BUCKET_BITS) + 1];
    for (int bucket = 0, step = 0; bucket < stepsBefore.length; bucket++) {
      step = stepOf(first + ((long) bucket << BUCKET_BITS), step);
      stepsBefore[bucket] = (char) step;
    }
  }

  @Override
  public void run(int loop, Object[] arrays, long[] scalars, int rows) {
    long[] in = (long[]) arrays[0];
    long[] out = (long[]) arrays[1];
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (int row = 0; row < rows; row++) {
      least = Math.min(least, in[row]);
      most = Math.max(most, in[row]);
    }
    if (rows > 0 && least >= first && most < end && stepOf(most) - stepOf(least) <= FEW) {
      climb(stepOf(least), stepOf(most), in, out, rows);
    } else {
      lookUp(in, out, rows);
    }
  }

  /** One pass for each step, with no branch and no index, so that C2 vectorises it. */
  private void climb(int from, int to, long[] in, long[] out, int rows) {
    Arrays.fill(out, 0, rows, values[from]);
    for (int step = from; step < to; step++) {
      long last = starts[step] - 1;
      long rise = values[step + 1] - values[step];
      for (int row = 0; row < rows; row++) {
        out[row] += rise & (last - in[row]) >> 63;
      }
    }
  }

  private void lookUp(long[] in, long[] out, int rows) {
    for (int row = 0; row < rows; row++) {
      long x = Math.max(in[row], first);
      if (x >= end) {
        x = end - period + (x - end) % period;
      }
      out[row] = values[stepOf(x)];
    }
  }

  private int stepOf(long x) {
    return stepOf(x, stepsBefore[(int) ((x - first) >>> BUCKET_BITS)]);
  }

  private int stepOf(long x, int atLeast) {
    // Whether the next step has begun is a coin toss, so that one test takes no branch.
    int step = atLeast + (x >= starts[atLeast] ? 1 : 0);
    while (x >= starts[step]) {
      step++;
    }
    return step;
  }
}
