package dev.kindling.exec;

import dev.kindling.aggregate.Aggregation;
import dev.kindling.aggregate.Input;
import dev.kindling.kernels.data.Block;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;

/** Runs one partition's blocks through the kernel and into the aggregate. */
record AggregateTask(Kernel kernel, Aggregation aggregation, Counters counters)
    implements Function1<Iterator<ColumnarBatch>, Iterator<InternalRow>>, Serializable {
  @Override
  public Iterator<InternalRow> apply(Iterator<ColumnarBatch> input) {
    return aggregation
        .over(new Inputs(input, new BlockRunner(kernel, counters)))
        .map(this::counted);
  }

  private InternalRow counted(InternalRow row) {
    counters.rowsOut().add(1L);
    return row;
  }

  private static final class Inputs implements java.util.Iterator<Input> {
    private final Iterator<ColumnarBatch> batches;
    private final BlockRunner runner;
    private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0]);
    private int position;
    private @Nullable RuntimeException error;

    Inputs(Iterator<ColumnarBatch> batches, BlockRunner runner) {
      this.batches = batches;
      this.runner = runner;
    }

    @Override
    public boolean hasNext() {
      // A sum may overflow in the rows before the one that raised, and then that error is first.
      if (error != null) {
        throw error;
      }
      while (position == batch.numRows()) {
        batch.closeIfFreeable();
        // The input reuses its batch, so this one tells nothing once the next is asked for.
        batch = new ColumnarBatch(new ColumnVector[0]);
        position = 0;
        if (!batches.hasNext()) {
          return false;
        }
        batch = batches.next();
      }
      return true;
    }

    @Override
    public Input next() {
      int from = position;
      int rows = Math.min(Block.ROWS, batch.numRows() - from);
      position += rows;
      error = runner.run(batch, from, rows);
      return new Input(batch, from, rows, runner.selected(), runner.outputs());
    }
  }
}
