package dev.kindling.operator.aggregate;

import dev.kindling.kernels.hash.KeyHash;
import dev.kindling.kernels.vector.Batch;
import java.util.HashSet;
import java.util.Set;

/**
 * Estimates how many keys there have been, from a sample of their hashes that thins as it fills.
 */
final class DistinctEstimate {
  /** Half of this is kept at least, which errs by about 3%. */
  private static final int MOST = 1 << 11;

  private final Set<Long> sample = new HashSet<>();
  private final long[] hashes = new long[Batch.MAX_ROWS];

  /** A hash is in the sample if it starts with this many zeros. */
  private int zeros = 6;

  void add(Batch keys) {
    KeyHash.hash(keys, 0, hashes);
    for (int row = 0; row < keys.size(); row++) {
      if (isSampled(hashes[row])) {
        sample.add(hashes[row]);
      }
    }
    while (sample.size() > MOST) {
      zeros++;
      sample.removeIf(hash -> !isSampled(hash));
    }
  }

  long keys() {
    return (long) sample.size() << zeros;
  }

  private boolean isSampled(long hash) {
    return hash >>> (Long.SIZE - zeros) == 0;
  }
}
