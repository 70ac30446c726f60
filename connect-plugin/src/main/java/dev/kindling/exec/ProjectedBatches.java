package dev.kindling.exec;

import static java.util.Objects.requireNonNull;

import dev.kindling.columns.LaneVector;
import dev.kindling.columns.Lanes;
import dev.kindling.columns.ObjectVector;
import dev.kindling.columns.SelectedVector;
import dev.kindling.columns.Selection;
import dev.kindling.columns.Values;
import dev.kindling.exec.KindlingProject.Origin;
import dev.kindling.kernels.data.Block;
import dev.kindling.strings.ChosenVector;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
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
  private final List<DataType> types;
  private final SelectedVector[] passed;

  /** For each column that goes through lanes; for a chosen string, those of its choice. */
  private final @Nullable LaneVector[] lanes;

  private final ColumnVector[] vectors;
  private final ColumnarBatch output;
  private @Nullable ColumnarBatch batch;
  private int position;
  private boolean ready;
  private @Nullable RuntimeException error;

  ProjectedBatches(
      Iterator<ColumnarBatch> input,
      Kernel kernel,
      List<Origin> origins,
      List<DataType> types,
      Counters counters) {
    this.types = types;
    this.input = input;
    this.origins = origins;
    this.counters = counters;
    runner = new BlockRunner(kernel, counters);
    passed = new SelectedVector[origins.size()];
    vectors = new ColumnVector[origins.size()];
    lanes = new LaneVector[origins.size()];
    for (int i = 0; i < lanes.length; i++) {
      DataType type = types.get(i);
      lanes[i] =
          switch (origins.get(i)) {
            case Origin.Passed _ -> Lanes.alwaysFits(type) ? new LaneVector(type) : null;
            case Origin.Computed _ -> Lanes.of(type) == null ? null : new LaneVector(type);
            case Origin.Chosen _ -> new LaneVector(DataTypes.IntegerType);
          };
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
      LaneVector own = lanes[i];
      if (origins.get(i) instanceof Origin.Passed(int column)) {
        passed[i] = new SelectedVector(next.column(column), selection);
      }
      vectors[i] =
          switch (origins.get(i)) {
            case Origin.Passed _ -> own == null ? passed[i] : own;
            case Origin.Computed _ ->
                own == null
                    ? new ObjectVector(types.get(i), new Object[0], NO_ROWS, selection)
                    : own;
            case Origin.Chosen chosen ->
                new ChosenVector(
                    types.get(i), chosen.leaves(), requireNonNull(own), next, selection);
          };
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
      switch (origins.get(i)) {
        case Origin.Passed _ -> {
          if (vectors[i] instanceof LaneVector own) {
            own.copy(passed[i]);
          }
        }
        case Origin.Computed computed -> show(runner.outputs().get(computed.output()), i);
        case Origin.Chosen chosen ->
            requireNonNull(lanes[i]).show(runner.outputs().get(chosen.output()).lanes(), selection);
      }
    }
    offer();
  }

  private void show(Values values, int column) {
    Object[] objects = values.objects();
    if (objects == null) {
      LaneVector own = requireNonNull(lanes[column]);
      own.show(values.lanes(), selection);
      vectors[column] = own;
    } else {
      vectors[column] =
          new ObjectVector(types.get(column), objects, values.lanes().valid(), selection);
    }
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
