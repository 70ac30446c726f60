package dev.kindling.exec;

import dev.kindling.columns.LaneVector;
import dev.kindling.columns.Lanes;
import dev.kindling.columns.SelectedVector;
import dev.kindling.columns.Selection;
import dev.kindling.exec.KindlingProject.Origin;
import dev.kindling.kernels.data.Block;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * A task's output: a batch for each block that has rows left, good until the next is asked for.
 *
 * <p>Before an error come the rows that precede it, and then an empty batch. Spark's reader fetches
 * one batch more than it needs, so a {@code LIMIT} that those rows satisfy would otherwise raise.
 */
final class ProjectedBatches extends AbstractIterator<ColumnarBatch> {
  private static final long[] NO_ROWS = new long[Block.WORDS];

  private final Iterator<ColumnarBatch> input;
  private final List<Origin> origins;
  private final Counters counters;
  private final BlockRunner runner;
  private final Selection selection = new Selection();
  private final SelectedVector[] passed;
  private final ColumnVector[] vectors;
  private final ColumnarBatch output;
  private @Nullable ColumnarBatch batch;
  private int position;
  private boolean ready;
  private @Nullable RuntimeException error;

  ProjectedBatches(
      Iterator<ColumnarBatch> input, Kernel kernel, List<Origin> origins, Counters counters) {
    this.input = input;
    this.origins = origins;
    this.counters = counters;
    runner = new BlockRunner(kernel, counters);
    passed = new SelectedVector[origins.size()];
    vectors = new ColumnVector[origins.size()];
    for (int i = 0; i < vectors.length; i++) {
      DataType type =
          switch (origins.get(i)) {
            case Origin.Computed computed -> kernel.outputs().get(computed.output()).dataType();
            case Origin.Passed(int column) -> kernel.input().get(column).dataType();
          };
      if (Lanes.of(type) != null) {
        vectors[i] = new LaneVector(type);
      }
    }
    output = new ColumnarBatch(vectors);
  }

  @Override
  public boolean hasNext() {
    while (!ready) {
      if (error != null) {
        if (output.numRows() == 0) {
          throw error;
        }
        offerNoRows();
      } else if (batch != null && position < batch.numRows()) {
        runBlock(batch);
      } else if (!nextBatch()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public ColumnarBatch next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    ready = false;
    return output;
  }

  private boolean nextBatch() {
    if (batch != null) {
      batch.closeIfFreeable();
      batch = null;
    }
    if (!input.hasNext()) {
      return false;
    }
    ColumnarBatch next = input.next();
    batch = next;
    position = 0;
    for (int i = 0; i < vectors.length; i++) {
      if (origins.get(i) instanceof Origin.Passed(int column)) {
        passed[i] = new SelectedVector(next.column(column), selection);
        vectors[i] = vectors[i] instanceof LaneVector ? vectors[i] : passed[i];
      }
    }
    // It may stand before an error of the operator below.
    if (next.numRows() == 0) {
      offerNoRows();
    }
    return true;
  }

  private void runBlock(ColumnarBatch current) {
    int rows = Math.min(Block.ROWS, current.numRows() - position);
    error = runner.run(current, position, rows);
    selection.set(position, rows, runner.selected());
    position += rows;
    if (selection.count() == 0 && error == null) {
      return;
    }
    for (int i = 0; i < vectors.length; i++) {
      if (vectors[i] instanceof LaneVector vector) {
        switch (origins.get(i)) {
          case Origin.Computed computed ->
              vector.show(runner.outputs().get(computed.output()), selection);
          case Origin.Passed _ -> vector.copy(passed[i]);
        }
      }
    }
    offer();
  }

  private void offerNoRows() {
    selection.set(0, 0, NO_ROWS);
    offer();
  }

  private void offer() {
    output.setNumRows(selection.count());
    counters.rowsOut().add(selection.count());
    ready = true;
  }
}
