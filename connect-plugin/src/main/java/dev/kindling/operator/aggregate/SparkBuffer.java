package dev.kindling.operator.aggregate;

import dev.kindling.bridge.ValueAppender;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.jspecify.annotations.Nullable;

/**
 * One group's buffer of a {@link SparkFunction}. Spark's objects start large, so a small group only
 * queues its input, and has its object just while its value is written.
 */
final class SparkBuffer<T> extends GroupBuffer {
  /** The queue ends with the input that takes it past so many bytes: 32 numbers. */
  private static final int MAX_QUEUED_BYTES = 256;

  /** About what a queued row takes beside its strings: a reference, an array and a box or two. */
  private static final int QUEUED_ROW_BYTES = 72;

  private final TypedImperativeAggregate<T> spark;
  private final BufferSizes sizes;
  private final ValueAppender results;

  /** A row's arguments are an {@code Object[]}, and a buffer to merge is a {@code byte[]}. */
  private final List<Object> queue = new ArrayList<>(2);

  /** Null until the queue has been emptied into it. */
  private @Nullable T current;

  /** What it held before a spill. Some sketches take no rows once they have been serialized. */
  private byte @Nullable [] spilled;

  private long inputBytes;

  SparkBuffer(
      GroupStates states,
      TypedImperativeAggregate<T> spark,
      BufferSizes sizes,
      ValueAppender results) {
    super(states);
    this.spark = spark;
    this.sizes = sizes;
    this.results = results;
  }

  /** Takes a row's arguments, or a serialized buffer, of about so many bytes. */
  void take(Object input, long bytes) {
    long before = inputBytes;
    inputBytes += bytes;
    if (current == null && inputBytes <= MAX_QUEUED_BYTES) {
      queue.add(input);
      holds(spilledBytes() + inputBytes + (long) QUEUED_ROW_BYTES * queue.size());
      return;
    }
    T buffer = apply(unqueued(), input);
    current = buffer;
    if (Long.highestOneBit(inputBytes) > before || before <= MAX_QUEUED_BYTES) {
      holds(spilledBytes() + sizes.estimate(buffer, inputBytes));
    }
  }

  @Override
  void merge(byte[] data, int start, int length) {
    take(Arrays.copyOfRange(data, start, start + length), length);
  }

  @Override
  byte[] serialize() {
    return serialized(whole());
  }

  @Override
  void evaluate(VectorBuilder to) {
    results.append(to, spark.eval(whole()));
  }

  @Override
  byte[] save() {
    return spilled != null && isUntouched() ? spilled : serialize();
  }

  @Override
  void restore(byte[] data, int start, int length) {
    spilled = Arrays.copyOfRange(data, start, start + length);
    holds(length);
  }

  private boolean isUntouched() {
    return current == null && queue.isEmpty();
  }

  private long spilledBytes() {
    return spilled == null ? 0 : spilled.length;
  }

  private T apply(T buffer, Object input) {
    return input instanceof byte[] other
        ? spark.merge(buffer, spark.deserialize(other))
        : spark.update(buffer, new GenericInternalRow((Object[]) input));
  }

  /** The buffer of all input since any spill. */
  private T unqueued() {
    if (current != null) {
      return current;
    }
    T buffer = spark.createAggregationBuffer();
    for (Object input : queue) {
      buffer = apply(buffer, input);
    }
    queue.clear();
    return buffer;
  }

  /** The buffer of all input. Nothing may be taken afterwards. */
  private T whole() {
    if (spilled == null) {
      return unqueued();
    }
    T earlier = apply(spark.createAggregationBuffer(), spilled);
    return isUntouched() ? earlier : apply(earlier, serialized(unqueued()));
  }

  /** Spark may return the array of a projection, which its next call overwrites. */
  private byte[] serialized(T buffer) {
    return spark.serialize(buffer).clone();
  }
}
