package dev.kindling.kernels.run;

import java.util.Arrays;

/** A step function of longs that is periodic in the end, as a loop over a block. */
final class Steps implements Loops {
  /** In microseconds a bucket is 25 days, so nearly all hold one step or none. */
  private static final int BUCKET_BITS = 41;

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
    for (int row = 0; row < rows; row++) {
      long x = Math.max(in[row], first);
      if (x >= end) {
        x = end - period + (x - end) % period;
      }
      out[row] = values[stepOf(x, stepsBefore[(int) ((x - first) >>> BUCKET_BITS)])];
    }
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
