package dev.kindling.kernels.run;

/** What every emitted class implements: numbered loops, each a single pass over one block. */
public interface Loops {
  /**
   * Runs one loop.
   *
   * @param arrays those it reads, then those it writes
   * @param rows a multiple of 64; the rows past a block's end are computed and ignored. Zero or
   *     less computes nothing, and takes {@code -rows} empty turns: HotSpot counts those towards
   *     compiling the loop, and they cost a thousandth of a cold vector's turn
   */
  void run(int loop, Object[] arrays, long[] scalars, int rows);
}
