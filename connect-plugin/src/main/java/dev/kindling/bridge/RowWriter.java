package dev.kindling.bridge;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.FailingVector;
import dev.kindling.kernels.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** Turns batches into {@link UnsafeRow}s, byte for byte those that Spark's own writer makes. */
public final class RowWriter {
  private final RowChunk chunk;
  private final UnsafeRow row;
  private final Vector[] columns;
  private FailingVector[] failing = {};
  private int size;

  public RowWriter(List<DataType> types) {
    chunk = new RowChunk(ColumnType.of(types));
    row = new UnsafeRow(types.size());
    columns = new Vector[types.size()];
  }

  /** The rows of all batches. As with Spark's own scans, a row is good until the next is taken. */
  public static Iterator<InternalRow> rows(BatchIterator batches, List<DataType> types) {
    return new Rows(batches, new RowWriter(types));
  }

  /** Turns to a batch of any size. Nothing of it is loaded until a row is asked for. */
  public void start(Batch batch) {
    List<FailingVector> failures = new ArrayList<>();
    for (int i = 0; i < columns.length; i++) {
      columns[i] = batch.column(i);
      if (columns[i] instanceof FailingVector vector) {
        failures.add(vector);
        columns[i] = vector.values();
      }
    }
    failing = failures.toArray(new FailingVector[0]);
    size = batch.size();
    chunk.clear();
  }

  /**
   * A row that is good until the next call; or its error, if it has failed. Ask in ascending order:
   * the rows that follow it are written with it.
   */
  public UnsafeRow row(int index) {
    for (FailingVector vector : failing) {
      vector.check(index);
    }
    if (!chunk.holds(index)) {
      Objects.checkIndex(index, size);
      chunk.fill(columns, index, size);
    }
    chunk.point(row, index);
    return row;
  }

  private static final class Rows extends AbstractIterator<InternalRow> {
    private final BatchIterator batches;
    private final RowWriter writer;
    private int next;

    Rows(BatchIterator batches, RowWriter writer) {
      this.batches = batches;
      this.writer = writer;
    }

    @Override
    public boolean hasNext() {
      return next < writer.size || advance();
    }

    private boolean advance() {
      Batch batch = batches.next();
      if (batch == null) {
        return false;
      }
      writer.start(batch);
      next = 0;
      return true;
    }

    @Override
    public InternalRow next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return writer.row(next++);
    }
  }
}
