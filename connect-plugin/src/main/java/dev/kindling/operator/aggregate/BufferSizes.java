package dev.kindling.operator.aggregate;

import org.apache.spark.util.SizeEstimator;

/**
 * Estimates the heap of one function's opaque buffers. Walking an object is slow, so a buffer is
 * looked at only when its input has doubled, and of the small ones only a sample is.
 */
final class BufferSizes {
  /** After so many bytes of input, a walk costs little beside taking them in. */
  private static final long ALWAYS_MEASURED = 64 << 10;

  private static final int SAMPLE_INTERVAL = 256;

  // By the logarithm of the input: the buffers that have come so far, and the largest of them.
  private final long[] seen = new long[Long.SIZE];
  private final long[] largest = new long[Long.SIZE];

  /** What a buffer that has taken in so many bytes may hold until they have doubled. */
  long estimate(Object buffer, long inputBytes) {
    if (inputBytes >= ALWAYS_MEASURED) {
      return 2 * SizeEstimator.estimate(buffer);
    }
    int magnitude = Long.numberOfLeadingZeros(inputBytes);
    if (seen[magnitude]++ % SAMPLE_INTERVAL == 0) {
      largest[magnitude] = Math.max(largest[magnitude], SizeEstimator.estimate(buffer));
    }
    return largest[magnitude] + Math.min(largest[magnitude], 8 * inputBytes);
  }
}
