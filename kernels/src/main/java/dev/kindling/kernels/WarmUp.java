package dev.kindling.kernels;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/** A class that the {@link Warmer} runs on made-up data until the JIT has compiled it. */
abstract class WarmUp {
  enum State {
    COLD,
    WARM,
    /** The JIT did not get to it, as when its code cache is full. It may be tried again later. */
    STALLED,
    /** It failed, or is no faster than the tier below. */
    REJECTED
  }

  private final AtomicLong demand = new AtomicLong();
  private volatile State state = State.COLD;
  private volatile long millis;
  private volatile long finishedAt;

  /** Emits the class if need be, and gives each of its loops, to be run on a number of rows. */
  abstract List<IntConsumer> loops();

  /** Asked once every loop is compiled. */
  boolean isWorthUsing() {
    return true;
  }

  /** Counts rows that would have run on it had it been warm. */
  final void addDemand(long rows) {
    demand.addAndGet(rows);
  }

  final long demand() {
    return demand.get();
  }

  final State state() {
    return state;
  }

  /** How long the warming took. */
  final long millis() {
    return millis;
  }

  /** The {@link System#nanoTime} at which it came to its state. */
  final long finishedAt() {
    return finishedAt;
  }

  final void finish(State outcome, long tookMillis) {
    finishedAt = System.nanoTime();
    millis = tookMillis;
    state = outcome;
  }
}
