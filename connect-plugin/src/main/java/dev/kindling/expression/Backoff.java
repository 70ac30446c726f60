package dev.kindling.expression;

/** After failures in a row, lets more and more batches go to Spark's code untried. */
final class Backoff {
  private static final int MAX_PAUSE = 64;

  private int pause;
  private int pausedFor;

  /** Whether to leave the next batch untried. */
  boolean skips() {
    if (pausedFor == 0) {
      return false;
    }
    pausedFor--;
    return true;
  }

  void record(boolean failed) {
    pausedFor = failed ? pause : 0;
    pause = failed ? Math.min(2 * pause + 1, MAX_PAUSE) : 0;
  }
}
