package dev.kindling.source.parquet;

import dev.kindling.bridge.ColumnarBatches;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.spark.Scala;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Spark's reader of a split, which can take over at any row. */
final class SparkBatches implements Closeable {
  private final VectorizedParquetRecordReader reader;
  private final List<DataType> types;

  /** What is left of a batch of Spark's from which rows were taken: a piece, and those after it. */
  private @Nullable Batch piece;

  private BatchIterator pieces = () -> null;

  SparkBatches(Split split) throws IOException, InterruptedException {
    types = split.scan().types();
    reader = split.sparkReader();
  }

  @Nullable ColumnarBatch next() throws IOException {
    Batch rest = rest(Batch.MAX_ROWS);
    if (rest != null) {
      return ColumnarBatches.toSpark(rest, types);
    }
    return reader.nextBatch() ? reader.resultBatch() : null;
  }

  void skip(long rows) throws IOException {
    while (rows > 0) {
      rows -= take((int) Math.min(rows, Batch.MAX_ROWS)).size();
    }
  }

  /** A copy of the next rows. */
  Batch copy(int rows) throws IOException {
    BatchBuilder copy = new BatchBuilder(types.stream().map(ValueTypes::of).toList());
    while (copy.size() < rows) {
      copy.append(take(rows - copy.size()));
    }
    return copy.build();
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  private Batch take(int most) throws IOException {
    Batch rows = rest(most);
    while (rows == null) {
      if (!reader.nextBatch()) {
        throw new EOFException("the file has fewer rows than when it was first opened");
      }
      pieces =
          ColumnarBatches.toBatches(Scala.seq(List.of(reader.resultBatch())).iterator(), types);
      rows = rest(most);
    }
    return rows;
  }

  private @Nullable Batch rest(int most) {
    Batch rows = piece != null ? piece : pieces.next();
    if (rows == null || rows.size() <= most) {
      piece = null;
      return rows;
    }
    piece = rows.slice(most, rows.size() - most);
    return rows.slice(0, most);
  }
}
