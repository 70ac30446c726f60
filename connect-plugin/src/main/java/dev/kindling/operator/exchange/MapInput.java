package dev.kindling.operator.exchange;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Reads a map task's batches, gives the rows their partitions, and accounts for them. */
final class MapInput {
  private final BatchIterator batches;
  private final int width;
  private final int[] keyColumns;
  private final PartitionFunction function;
  private final @Nullable RowChecksum checksum;
  private int[] partitions = {};
  private long rows;
  private long rowBytes;

  /** The batches have {@code width} columns to shuffle, and then perhaps computed keys. */
  MapInput(
      BatchIterator batches,
      int width,
      int[] keyColumns,
      PartitionFunction function,
      boolean withChecksum) {
    this.batches = batches.bounded();
    this.width = width;
    this.keyColumns = keyColumns;
    this.function = function;
    checksum = withChecksum ? new RowChecksum(width) : null;
  }

  /** Adds the next batch to the partitioner, or returns false at the end. */
  boolean feed(BatchPartitioner partitioner) {
    Batch keyed = batches.next();
    if (keyed == null) {
      return false;
    }
    if (partitions.length < keyed.size()) {
      partitions = new int[Math.min(Batch.MAX_ROWS, 2 * keyed.size())];
    }
    function.assign(keyed.project(keyColumns), partitions);
    Batch batch = keyed.width() == width ? keyed : keyed.columns(0, width);
    if (checksum != null) {
      checksum.add(batch, partitions);
    }
    rows += batch.size();
    rowBytes += rowBytes(batch);
    partitioner.add(batch, partitions);
    return true;
  }

  long rows() {
    return rows;
  }

  /** The size of the rows in Spark's format, by which adaptive execution chooses a broadcast. */
  long rowBytes() {
    return rowBytes;
  }

  long checksum() {
    return checksum == null ? 0 : checksum.value();
  }

  private long rowBytes(Batch batch) {
    long fixed = UnsafeRow.calculateBitSetWidthInBytes(width) + (long) Long.BYTES * width;
    long bytes = 0;
    for (int i = 0; i < width; i++) {
      Vector column = batch.column(i);
      if (column.type() == ValueType.BYTES) {
        bytes += paddedBytes(column.load());
      } else if (column.type() == ValueType.INT128) {
        fixed += ValueType.INT128.width();
      }
    }
    return bytes + fixed * batch.size();
  }

  private static long paddedBytes(Vector strings) {
    int size = strings.size();
    long[] validity = strings.validity();
    long bytes = 0;
    if (validity == null && strings instanceof DictionaryVector dictionary) {
      int[] lengths = dictionary.entries().bytes().lengths();
      int[] ids = dictionary.ids();
      for (int row = 0; row < size; row++) {
        bytes += (lengths[ids[row]] + 7) & ~7;
      }
      return bytes;
    }
    int[] lengths = strings.bytes().lengths();
    if (validity == null) {
      for (int row = 0; row < size; row++) {
        bytes += (lengths[row] + 7) & ~7;
      }
    } else {
      for (int row = 0; row < size; row++) {
        bytes += (lengths[row] + 7) & ~7 & -(validity[row >>> 6] >>> row & 1);
      }
    }
    return bytes;
  }
}
