package dev.kindling.cache;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.vectorized.ColumnarArray;

/** What a batch's statistics must allow, for a predicate to be true in one of its rows. */
sealed interface Condition extends Serializable {
  /** The condition of a predicate about which the statistics say nothing. */
  Condition ALWAYS = new All(List.of());

  boolean mayHold(CachedBatch batch);

  record All(List<Condition> parts) implements Condition {
    @Override
    public boolean mayHold(CachedBatch batch) {
      for (Condition part : parts) {
        if (!part.mayHold(batch)) {
          return false;
        }
      }
      return true;
    }
  }

  record Either(Condition left, Condition right) implements Condition {
    @Override
    public boolean mayHold(CachedBatch batch) {
      return left.mayHold(batch) || right.mayHold(batch);
    }
  }

  record HasNull(Field field) implements Condition {
    @Override
    public boolean mayHold(CachedBatch batch) {
      return field.open(batch).hasNull();
    }
  }

  record HasValue(Field field) implements Condition {
    @Override
    public boolean mayHold(CachedBatch batch) {
      return field.open(batch).numNulls() < batch.numRows();
    }
  }

  /** The column has values, and their range passes a test. */
  record InRange(Field field, RangeTest test) implements Condition {
    @Override
    public boolean mayHold(CachedBatch batch) {
      CachedVector column = field.open(batch);
      return column.numNulls() < batch.numRows()
          && test.mayHold(
              value(column, column.bounds().least()),
              value(column, column.bounds().greatest()),
              field.type().order());
    }

    private static Object value(CachedVector column, int row) {
      ColumnarArray values = new ColumnarArray(column, row, 1);
      return values.get(0, column.dataType());
    }
  }

  record Field(int ordinal, ColumnType type) implements Serializable {
    CachedVector open(CachedBatch batch) {
      return Batch.open(batch, ordinal, type);
    }
  }
}
