package dev.kindling.bench.race;

import java.time.Duration;

/**
 * How much of a race each entrant runs.
 *
 * @param warmUps how many untimed runs come first. A count, since the JIT counts calls and rows:
 *     given equal time, the faster engine would also be the warmer one
 * @param rounds how many turns it takes
 * @param runs the least number of runs in a turn
 * @param turn the least length of a turn, so that a fast engine gives more samples
 */
public record Pace(int warmUps, int rounds, int runs, Duration turn) {
  /** For one query, repeated for about a given time. A slow engine gives three samples. */
  public static Pace steady(int warmUps, Duration timed) {
    return new Pace(warmUps, 3, 1, timed.dividedBy(3));
  }

  /** For queries that change from run to run: all entrants run the same ones, and no others. */
  public static Pace exactly(int rounds, int runs) {
    return new Pace(0, rounds, runs, Duration.ZERO);
  }

  public Pace afterWarmUps(int count) {
    return new Pace(count, rounds, runs, turn);
  }
}
