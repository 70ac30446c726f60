package dev.kindling.exec;

import dev.kindling.columns.LaneVector;
import dev.kindling.columns.Selection;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import java.util.Arrays;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.AbstractIterator;

/** One partition of a range, a block at a time. */
final class RangeBatches extends AbstractIterator<ColumnarBatch> {
  private final long step;
  private final SQLMetric rowsOut;
  private final TaskContext task = TaskContext.get();
  private final long[] offsets = new long[Block.ROWS];
  private final Column block = new Column(Lane.LONG);
  private final LaneVector vector = new LaneVector(DataTypes.LongType);
  private final ColumnarBatch batch = new ColumnarBatch(new ColumnVector[] {vector});
  private final Selection all = new Selection();
  private long next;
  private long left;

  RangeBatches(long first, long count, long step, SQLMetric rowsOut) {
    this.next = first;
    this.left = count;
    this.step = step;
    this.rowsOut = rowsOut;
    Arrays.setAll(offsets, row -> row * step);
  }

  @Override
  public boolean hasNext() {
    task.killTaskIfInterrupted();
    return left > 0;
  }

  @Override
  public ColumnarBatch next() {
    int rows = (int) Math.min(Block.ROWS, left);
    long first = next;
    long[] values = block.longs();
    for (int row = 0; row < Block.ROWS; row++) {
      values[row] = first + offsets[row];
    }
    Bits.setFirst(block.valid(), rows);
    all.set(0, rows, block.valid());
    vector.show(block, all);
    batch.setNumRows(rows);
    next += rows * step;
    left -= rows;
    rowsOut.add(rows);
    task.taskMetrics().inputMetrics().incRecordsRead(rows);
    return batch;
  }
}
