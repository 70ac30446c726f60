package dev.kindling.aggregate;

import java.util.HashSet;
import java.util.Set;

/** Estimates how many keys a task has met in all, from the one hash in 1,024 that it keeps. */
final class DistinctKeys {
  private static final int ONE_IN = 1024;

  /** Past this the estimate stops growing, and keys then seem to repeat. */
  private static final int MOST = 1 << 17;

  private final Set<Integer> sample = new HashSet<>();

  void add(int hash) {
    if (hash % ONE_IN == 0 && sample.size() < MOST) {
      sample.add(hash);
    }
  }

  long estimate() {
    return (long) sample.size() * ONE_IN;
  }
}
