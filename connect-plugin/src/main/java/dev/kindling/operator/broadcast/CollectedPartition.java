package dev.kindling.operator.broadcast;

import dev.kindling.exec.Budget;
import dev.kindling.exec.Tasks;
import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchCodec;
import dev.kindling.kernels.vector.BatchEncoder;
import dev.kindling.kernels.vector.BatchIterator;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;
import scala.Function2;
import scala.collection.Iterator;

/**
 * What one task gives to a broadcast.
 *
 * @param batches in the format of {@link BatchCodec}
 * @param stringBytes the length of all byte strings
 * @param hasNullKey whether a row's first key is null
 */
record CollectedPartition(List<byte[]> batches, long rows, long stringBytes, boolean hasNullKey) {

  /** The batches have their computed keys. */
  static CollectedPartition of(KeyedColumns columns, BatchIterator keyed) {
    BatchIterator input = keyed.bounded();
    BatchEncoder encoder = new BatchEncoder();
    List<byte[]> batches = new ArrayList<>();
    long rows = 0;
    long stringBytes = 0;
    boolean hasNullKey = false;
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      Budget.checkpoint();
      encoder.clear();
      encoder.append(batch);
      batches.add(Arrays.copyOf(encoder.bytes(), encoder.size()));
      rows += batch.size();
      stringBytes += batch.stringBytes(0, batch.size());
      hasNullKey |= startsWithNull(columns.keys(batch));
    }
    return new CollectedPartition(batches, rows, stringBytes, hasNullKey);
  }

  private static boolean startsWithNull(Batch keys) {
    long[] valid = keys.width() == 0 ? null : keys.column(0).validity();
    return valid != null && !Bits.allSet(valid, keys.size());
  }

  /** As a task's result, which Kryo needs no registration for: the batches, and then the totals. */
  byte[][] toBytes() {
    byte[][] parts = batches.toArray(new byte[batches.size() + 1][]);
    parts[batches.size()] =
        ByteBuffer.allocate(2 * Long.BYTES + 1)
            .putLong(rows)
            .putLong(stringBytes)
            .put((byte) (hasNullKey ? 1 : 0))
            .array();
    return parts;
  }

  static CollectedPartition fromBytes(byte[][] parts) {
    ByteBuffer totals = ByteBuffer.wrap(parts[parts.length - 1]);
    return new CollectedPartition(
        Arrays.asList(parts).subList(0, parts.length - 1),
        totals.getLong(),
        totals.getLong(),
        totals.get() != 0);
  }

  /** A class, since for a lambda Spark's closure cleaner parses a class file in every job. */
  record Collector(KeyedColumns columns, @Nullable BoundProcessor keys)
      implements Function2<TaskContext, Iterator<Batch>, byte[][]>, Serializable {

    @Override
    public byte[][] apply(TaskContext task, Iterator<Batch> partition) {
      BatchIterator input = Tasks.batches(partition);
      return of(columns, keys == null ? input : keys.project(input)).toBytes();
    }
  }
}
