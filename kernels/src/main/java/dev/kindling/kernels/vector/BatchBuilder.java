package dev.kindling.kernels.vector;

import java.util.List;
import java.util.stream.IntStream;

/** Keeps copies of rows, any number of them. */
public final class BatchBuilder {
  private final VectorBuilder[] columns;
  private int size;

  public BatchBuilder(List<ValueType> types) {
    columns = types.stream().map(VectorBuilder::new).toArray(VectorBuilder[]::new);
  }

  /** A builder for batches with the types of this one. */
  public static BatchBuilder like(Batch batch) {
    return new BatchBuilder(
        IntStream.range(0, batch.width()).mapToObj(i -> batch.column(i).type()).toList());
  }

  public int size() {
    return size;
  }

  /**
   * Copies a batch. Take the batches from {@link BatchIterator#bounded}, so that this is no great
   * leap.
   */
  public void append(Batch batch) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].append(batch.column(i));
    }
    size += batch.size();
  }

  /** For appending value by value. Call {@link #endRows} once every column has its values. */
  public VectorBuilder column(int index) {
    return columns[index];
  }

  public void endRows(int rows) {
    size += rows;
  }

  /** The length of all byte strings. Those of one column must stay below 2 GB. */
  public long stringBytes() {
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += column.stringBytes();
    }
    return bytes;
  }

  /** The heap that it holds, or may come to hold without another row. */
  public long retainedBytes() {
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += column.retainedBytes();
    }
    return bytes;
  }

  /**
   * The rows so far, without a copy. They are good until {@link #clear}, even if more are appended.
   */
  public Batch build() {
    Vector[] vectors = new Vector[columns.length];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = columns[i].build();
    }
    return new Batch(size, vectors);
  }

  /** Starts again, in the same arrays. */
  public void clear() {
    for (VectorBuilder column : columns) {
      column.clear();
    }
    size = 0;
  }
}
