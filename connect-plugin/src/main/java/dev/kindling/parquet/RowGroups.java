package dev.kindling.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Kindling's reader of a split. As in Spark's, a batch is full unless it ends a row group. */
final class RowGroups implements Closeable {
  private final List<Projection.Stored> stored;
  private final ReadBuffers buffers = new ReadBuffers();
  private final ParquetFileReader file;
  private final int capacity;
  private final List<Decoder> decoders;
  private final List<ColumnReader> readers = new ArrayList<>();
  private final ColumnVector[] vectors;
  private final ColumnarBatch batch;
  private long leftInSplit;
  private long leftInGroup;

  RowGroups(Split split, Projection projection) throws IOException {
    stored = projection.stored();
    file = split.pages(buffers);
    file.setRequestedSchema(projection.requested());
    leftInSplit = file.getFilteredRecordCount();
    capacity = Math.clamp(leftInSplit, 1, split.scan().batchRows());
    decoders = stored.stream().map(column -> column.decoder().apply(capacity)).toList();
    vectors = constants(split, stored, capacity);
    batch = new ColumnarBatch(vectors);
  }

  /** The next batch, or null after the last. */
  @Nullable ColumnarBatch next() throws IOException {
    if (leftInGroup == 0) {
      readers.clear();
      buffers.recycle();
    }
    if (leftInSplit <= 0) {
      return null;
    }
    if (leftInGroup == 0) {
      nextGroup();
    }
    int rows = (int) Math.min(capacity, leftInGroup);
    for (int i = 0; i < readers.size(); i++) {
      vectors[stored.get(i).ordinal()] = readers.get(i).read(rows);
    }
    leftInGroup -= rows;
    leftInSplit -= rows;
    batch.setNumRows(rows);
    return batch;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void nextGroup() throws IOException {
    PageReadStore group = file.readNextFilteredRowGroup();
    Declined.unless(group != null && group.getRowCount() > 0);
    leftInGroup = group.getRowCount();
    RowRanges wanted = RowRanges.of(group);
    for (int i = 0; i < stored.size(); i++) {
      ColumnDescriptor column = stored.get(i).descriptor();
      boolean optional = column.getMaxDefinitionLevel() > 0;
      readers.add(new ColumnReader(group.getPageReader(column), optional, wanted, decoders.get(i)));
    }
  }

  /** The vectors that never change: nulls for missing columns, and the partition's values. */
  private static ColumnVector[] constants(Split split, List<Projection.Stored> stored, int rows) {
    StructField[] required = split.scan().required().fields();
    StructField[] partitions = split.scan().partitions().fields();
    ColumnVector[] vectors = new ColumnVector[required.length + partitions.length];
    BitSet missing = new BitSet();
    missing.set(0, required.length);
    stored.forEach(column -> missing.clear(column.ordinal()));
    for (int i : missing.stream().toArray()) {
      OnHeapColumnVector nulls = new OnHeapColumnVector(rows, required[i].dataType());
      nulls.putNulls(0, rows);
      vectors[i] = nulls;
    }
    for (int i = 0; i < partitions.length; i++) {
      ConstantColumnVector value = new ConstantColumnVector(rows, partitions[i].dataType());
      ColumnVectorUtils.populate(value, split.file().partitionValues(), i);
      vectors[required.length + i] = value;
    }
    return vectors;
  }
}
