package dev.kindling.operator.aggregate;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ValueAppender;
import dev.kindling.kernels.sort.DoubleSort;
import dev.kindling.kernels.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.util.QuantileSummaries;

/**
 * One group's Greenwald-Khanna summary for {@code percentile_approx}, in primitive arrays. It takes
 * values in, compresses and merges at the same points as Spark's {@link QuantileSummaries}, and so
 * has the very same samples.
 */
final class QuantileSummary extends GroupBuffer {
  /** Values wait unsorted until there are so many. */
  private static final int MAX_WAITING = QuantileSummaries.defaultHeadSize();

  // A sample is three longs, as Spark serializes it: the bits of its value, how far its least rank
  // is above that of the sample before, and by how much more its true rank may be.
  private static final int GAP = 1;
  private static final int SLACK = 2;
  private static final int SAMPLE = 3;

  /** The threshold of compression, the relative error, the count and the number of samples. */
  private static final int HEADER_BYTES = 2 * Integer.BYTES + Double.BYTES + Long.BYTES;

  private static final long[] NO_SAMPLES = {};
  private static final double[] NO_VALUES = {};

  /** What the summaries of one function in one task have in common. */
  static final class Shared {
    private final ApproximatePercentile spark;
    private final double relativeError;
    private final ValueAppender results;
    private final DoubleSort sorter = new DoubleSort();
    private long[] merged = NO_SAMPLES;

    Shared(ApproximatePercentile spark) {
      this.spark = spark;
      relativeError = spark.createAggregationBuffer().quantileSummaries().relativeError();
      results = new ValueAppender(ColumnType.of(spark.dataType()));
    }

    private long[] room(int longs) {
      if (merged.length < longs) {
        merged = new long[longs + longs / 8];
      }
      return merged;
    }
  }

  private final Shared shared;
  private long[] samples = NO_SAMPLES;

  /** Of the values that the samples stand for. */
  private long count;

  private double[] waiting = NO_VALUES;
  private int waitingCount;

  QuantileSummary(GroupStates states, Shared shared) {
    super(states);
    this.shared = shared;
  }

  void add(double value) {
    if (waitingCount == waiting.length) {
      waiting = Arrays.copyOf(waiting, Math.clamp(2L * waitingCount, 4, MAX_WAITING));
      resized();
    }
    waiting[waitingCount++] = value;
    if (waitingCount == MAX_WAITING) {
      insertWaiting();
    }
  }

  @Override
  void merge(byte[] data, int start, int length) {
    insertWaiting();
    ByteBuffer other = ByteBuffer.wrap(data, start, length);
    long otherCount = readCount(other);
    if (count == 0) {
      samples = readSamples(other);
      count = otherCount;
      resized();
    } else if (otherCount > 0) {
      interleave(readSamples(other), otherCount);
    }
  }

  @Override
  byte[] serialize() {
    insertWaiting();
    return save();
  }

  @Override
  void evaluate(VectorBuilder to) {
    shared.results.append(to, shared.spark.eval(shared.spark.deserialize(serialize())));
  }

  /** Spark's form, followed by the values that wait. */
  @Override
  byte[] save() {
    ByteBuffer saved =
        ByteBuffer.allocate(
            Math.toIntExact(HEADER_BYTES + (long) Long.BYTES * (samples.length + waitingCount)));
    saved.putInt(QuantileSummaries.defaultCompressThreshold()).putDouble(shared.relativeError);
    saved.putLong(count).putInt(samples.length / SAMPLE);
    for (long field : samples) {
      saved.putLong(field);
    }
    for (int i = 0; i < waitingCount; i++) {
      saved.putDouble(waiting[i]);
    }
    return saved.array();
  }

  @Override
  void restore(byte[] data, int start, int length) {
    ByteBuffer saved = ByteBuffer.wrap(data, start, length);
    count = readCount(saved);
    samples = readSamples(saved);
    resized();
    while (saved.hasRemaining()) {
      add(saved.getDouble());
    }
  }

  private static long readCount(ByteBuffer bytes) {
    return bytes.position(bytes.position() + Integer.BYTES + Double.BYTES).getLong();
  }

  private static long[] readSamples(ByteBuffer bytes) {
    long[] read = new long[SAMPLE * bytes.getInt()];
    for (int i = 0; i < read.length; i++) {
      read[i] = bytes.getLong();
    }
    return read;
  }

  /** Makes a sample of each waiting value, after the samples that are not greater. */
  private void insertWaiting() {
    if (waitingCount == 0) {
      return;
    }
    shared.sorter.sort(waiting, waitingCount);
    long[] old = samples;
    long[] merged = shared.room(old.length + SAMPLE * waitingCount);
    double slackPerValue = 2 * shared.relativeError;
    int from = 0;
    int to = 0;
    for (int i = 0; i < waitingCount; i++, to += SAMPLE) {
      double value = waiting[i];
      for (; from < old.length && value(old, from) <= value; from += SAMPLE, to += SAMPLE) {
        copy(old, from, merged, to, 0);
      }
      boolean isAtAnEnd = to == 0 || (from == old.length && i == waitingCount - 1);
      merged[to] = Double.doubleToRawLongBits(value);
      merged[to + GAP] = 1;
      merged[to + SLACK] = isAtAnEnd ? 0 : (long) (slackPerValue * (count + i + 1));
    }
    System.arraycopy(old, from, merged, to, old.length - from);
    count += waitingCount;
    waitingCount = 0;
    compress(merged, to + old.length - from);
  }

  /** A sample that falls between two of the other summary's takes on that summary's slack. */
  private void interleave(long[] other, long otherCount) {
    long[] own = samples;
    long[] merged = shared.room(own.length + other.length);
    long ownSlack = (long) (2 * shared.relativeError * count);
    long otherSlack = (long) (2 * shared.relativeError * otherCount);
    int left = 0;
    int right = 0;
    while (left < own.length && right < other.length) {
      if (value(own, left) < value(other, right)) {
        copy(own, left, merged, left + right, right > 0 ? otherSlack : 0);
        left += SAMPLE;
      } else {
        copy(other, right, merged, left + right, left > 0 ? ownSlack : 0);
        right += SAMPLE;
      }
    }
    System.arraycopy(own, left, merged, left + right, own.length - left);
    System.arraycopy(other, right, merged, own.length + right, other.length - right);
    count += otherCount;
    compress(merged, own.length + other.length);
  }

  /** From the greatest down, each sample absorbs those before it while the error allows. */
  private void compress(long[] merged, int end) {
    double allowed = 2 * shared.relativeError * count;
    int kept = end - SAMPLE;
    long gap = merged[kept + GAP];
    long slack = merged[kept + SLACK];
    for (int at = kept - SAMPLE; at > 0; at -= SAMPLE) {
      if ((double) (merged[at + GAP] + gap + slack) < allowed) {
        gap += merged[at + GAP];
      } else {
        merged[kept + GAP] = gap;
        kept -= SAMPLE;
        copy(merged, at, merged, kept, 0);
        gap = merged[kept + GAP];
        slack = merged[kept + SLACK];
      }
    }
    merged[kept + GAP] = gap;
    // The least is never absorbed. Spark drops it if it or the next is NaN.
    if (kept > 0 && value(merged, 0) <= value(merged, kept)) {
      kept -= SAMPLE;
      copy(merged, 0, merged, kept, 0);
    }
    samples = Arrays.copyOfRange(merged, kept, end);
    resized();
  }

  private static double value(long[] samples, int at) {
    return Double.longBitsToDouble(samples[at]);
  }

  private static void copy(long[] source, int from, long[] target, int to, long moreSlack) {
    target[to] = source[from];
    target[to + GAP] = source[from + GAP];
    target[to + SLACK] = source[from + SLACK] + moreSlack;
  }

  private void resized() {
    holds(Long.BYTES * ((long) samples.length + waiting.length));
  }
}
