package dev.kindling.source.cache;

import dev.kindling.bridge.ColumnType;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.columnar.CachedBatch;

/** What a batch's statistics must allow, for a predicate to be true in one of its rows. */
sealed interface BatchPredicate extends Serializable {
  /** The condition of a predicate about which the statistics say nothing. */
  BatchPredicate ALWAYS = new All(List.of());

  boolean mayHold(CachedBatch batch);

  record All(List<BatchPredicate> parts) implements BatchPredicate {
    @Override
    public boolean mayHold(CachedBatch batch) {
      for (BatchPredicate part : parts) {
        if (!part.mayHold(batch)) {
          return false;
        }
      }
      return true;
    }
  }

  record Either(BatchPredicate left, BatchPredicate right) implements BatchPredicate {
    @Override
    public boolean mayHold(CachedBatch batch) {
      return left.mayHold(batch) || right.mayHold(batch);
    }
  }

  record HasNull(Field field) implements BatchPredicate {
    @Override
    public boolean mayHold(CachedBatch batch) {
      return field.open(batch).nulls() > 0;
    }
  }

  record HasValue(Field field) implements BatchPredicate {
    @Override
    public boolean mayHold(CachedBatch batch) {
      return field.open(batch).nulls() < batch.numRows();
    }
  }

  /** The column has values, and their range passes a test. */
  record InRange(Field field, RangeTest test) implements BatchPredicate {
    @Override
    public boolean mayHold(CachedBatch batch) {
      StoredColumn column = field.open(batch);
      return column.nulls() < batch.numRows()
          && test.mayHold(
              column.value(column.bounds().least()),
              column.value(column.bounds().greatest()),
              Bounds.order(field.type()));
    }
  }

  record Field(int ordinal, ColumnType type) implements Serializable {
    StoredColumn open(CachedBatch batch) {
      return StoredBatch.open(batch, ordinal, type);
    }
  }
}
