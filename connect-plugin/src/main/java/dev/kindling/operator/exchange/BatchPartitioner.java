package dev.kindling.operator.exchange;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchEncoder;
import dev.kindling.kernels.vector.ValueType;
import java.util.Arrays;
import java.util.List;

/**
 * Cuts a task's rows into chunks: encoded batches, each of one partition. The chunks of a partition
 * come out in the order of their rows.
 *
 * <p>With few partitions, a batch is encoded from where it lies. With many, each would get a
 * handful of its rows, so batches are collected first.
 */
final class BatchPartitioner {
  @FunctionalInterface
  interface Sink {
    void accept(int partition, byte[] chunk, int rows);
  }

  /** From this many rows a partition, the fixed costs of a chunk are below those of a copy. */
  private static final int ROWS_WORTH_A_CHUNK = 96;

  /** What is collected for each partition, at most. More gains little, and leaves the cache. */
  private static final int ROWS_PER_PARTITION = 512;

  private static final long BYTES_PER_PARTITION = 16 << 10;
  private static final long MIN_BYTES = 1 << 20;
  private static final long MAX_BYTES = 16 << 20;

  private final List<ValueType> types;
  private final int partitions;
  private final Sink sink;
  private final long byteLimit;
  private final BatchEncoder encoder = new BatchEncoder();

  /** By partition: where its rows end in {@link #order}. */
  private final int[] ends;

  private int[] order = {};
  private BatchBuilder collected;
  private int[] collectedIds = {};

  BatchPartitioner(List<ValueType> types, int partitions, Sink sink) {
    this.types = types;
    this.partitions = partitions;
    this.sink = sink;
    byteLimit = Math.clamp(partitions * BYTES_PER_PARTITION, MIN_BYTES, MAX_BYTES);
    ends = new int[partitions];
    collected = new BatchBuilder(types);
  }

  /** Takes a batch that is within its bounds, and the partition of each row. */
  void add(Batch batch, int[] ids) {
    if (batch.size() / ROWS_WORTH_A_CHUNK >= partitions) {
      flush();
      cut(batch, ids, Batch.MAX_ROWS);
      return;
    }
    int size = collected.size() + batch.size();
    if (collectedIds.length < size) {
      collectedIds = Arrays.copyOf(collectedIds, Math.max(size, 2 * collectedIds.length));
    }
    System.arraycopy(ids, 0, collectedIds, collected.size(), batch.size());
    collected.append(batch);
    long bytes = (types.size() + 1L) * Long.BYTES * size + collected.stringBytes();
    if (size / ROWS_PER_PARTITION >= partitions || bytes >= byteLimit) {
      flush();
    }
  }

  /** Hands on the collected rows. */
  void flush() {
    if (collected.size() > 0) {
      long rowsThatFit = (long) Batch.MAX_BYTES * collected.size() / (collected.stringBytes() + 1);
      cut(collected.build(), collectedIds, Math.clamp(rowsThatFit, 1, Batch.MAX_ROWS));
      collected.clear();
    }
  }

  /** Hands on the collected rows, and drops the arrays that held them. */
  void shrink() {
    flush();
    collected = new BatchBuilder(types);
    collectedIds = new int[0];
    order = new int[0];
  }

  long retainedBytes() {
    return collected.retainedBytes() + (long) Integer.BYTES * (collectedIds.length + order.length);
  }

  private void cut(Batch batch, int[] ids, int maxRows) {
    sortByPartition(ids, batch.size());
    int from = 0;
    for (int partition = 0; partition < partitions; partition++) {
      while (from < ends[partition]) {
        int rows = Math.min(maxRows, ends[partition] - from);
        encoder.clear();
        encoder.append(batch, order, from, rows);
        sink.accept(partition, Arrays.copyOf(encoder.bytes(), encoder.size()), rows);
        from += rows;
      }
    }
  }

  /** A counting sort, which is stable. */
  private void sortByPartition(int[] ids, int rows) {
    if (order.length < rows) {
      order = new int[ids.length];
    }
    int[] sorted = order;
    int[] next = ends;
    if (partitions <= 2) {
      splitInTwo(ids, rows);
      return;
    }
    Arrays.fill(next, 0);
    for (int row = 0; row < rows; row++) {
      next[ids[row]]++;
    }
    int start = 0;
    for (int partition = 0; partition < partitions; partition++) {
      int count = next[partition];
      next[partition] = start;
      start += count;
    }
    for (int row = 0; row < rows; row++) {
      sorted[next[ids[row]]++] = row;
    }
  }

  /** With so few counters each increment would wait for the last one's store, so use registers. */
  private void splitInTwo(int[] ids, int rows) {
    int[] sorted = order;
    int second = rows;
    for (int row = 0; row < rows; row++) {
      second -= ids[row];
    }
    ends[partitions - 1] = rows;
    ends[0] = second;
    int first = 0;
    for (int row = 0; row < rows; row++) {
      int id = ids[row];
      sorted[first + ((second - first) & -id)] = row;
      first += 1 - id;
      second += id;
    }
  }
}
