package dev.kindling.bridge;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** Cuts Spark's batches into Kindling's. */
final class ColumnarInput implements BatchIterator {
  private final Iterator<ColumnarBatch> input;
  private final SparkColumn[] columns;
  private final @Nullable TaskContext task = TaskContext.get();
  private @Nullable ColumnarBatch batch;
  private int position;
  private boolean ended;

  ColumnarInput(Iterator<ColumnarBatch> input, List<ColumnType> types) {
    this.input = input;
    columns = new SparkColumn[types.size()];
    Arrays.setAll(columns, i -> new SparkColumn(types.get(i)));
  }

  @Override
  public @Nullable Batch next() {
    if (task != null) {
      task.killTaskIfInterrupted();
    }
    while (batch == null || position == batch.numRows()) {
      if (batch != null) {
        // As Spark's own reader does: a source may leave it to the reader to free a batch.
        batch.closeIfFreeable();
        batch = null;
      }
      if (ended || !input.hasNext()) {
        ended = true;
        return null;
      }
      batch = input.next();
      position = 0;
    }
    int rows = rowsThatFit(batch);
    Vector[] vectors = new Vector[columns.length];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = columns[i].slice(batch.column(i), position, rows);
    }
    position += rows;
    return new Batch(rows, vectors);
  }

  private int rowsThatFit(ColumnarBatch source) {
    int rows = Math.min(Batch.MAX_ROWS, source.numRows() - position);
    for (int i = 0; i < columns.length; i++) {
      rows = columns[i].rowsThatFit(source.column(i), position, rows);
    }
    return rows;
  }
}
