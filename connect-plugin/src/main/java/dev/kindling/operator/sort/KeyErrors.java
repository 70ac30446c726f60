package dev.kindling.operator.sort;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.sort.KeyChanges;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.FailingVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Rethrow;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Raises the errors of computed sort keys where Spark does: when it compares them, which is only
 * for rows that tie on the keys before.
 *
 * <p>A flag is added before each such key, and sorts the rows for which it failed to the front of
 * those ties. In the sorted rows it then shows whether such a row has a tie.
 */
final class KeyErrors {
  private final List<ValueType> types;
  private final List<SortField> fields = new ArrayList<>();
  private final List<Key> keys = new ArrayList<>();
  private long rows;

  /** Columns from {@code inputWidth} on are computed. A top-N compares nothing for a single row. */
  KeyErrors(List<ValueType> types, List<SortField> order, int inputWidth, boolean defersFirstKey) {
    this.types = new ArrayList<>(types);
    Set<Integer> seen = new HashSet<>();
    for (SortField field : order) {
      boolean computed = field.column() >= inputWidth && seen.add(field.column());
      if (computed && (defersFirstKey || !fields.isEmpty())) {
        Key key = new Key(field.column(), List.copyOf(fields));
        keys.add(key);
        if (!fields.isEmpty()) {
          key.flag = this.types.size();
          this.types.add(ValueType.BOOLEAN);
          fields.add(new SortField(key.flag, false, false));
        }
      }
      fields.add(field);
    }
  }

  /** Those of the columns, and of the flags. */
  List<ValueType> types() {
    return types;
  }

  /** The order, with the flags. */
  List<SortField> fields() {
    return fields;
  }

  boolean hasFlags() {
    return keys.stream().anyMatch(Key::isFlagged);
  }

  /** The input with its flags, and with no failures in its keys. */
  BatchIterator flagged(BatchIterator input) {
    if (keys.isEmpty()) {
      return input;
    }
    return () -> {
      Batch batch = input.next();
      if (batch == null) {
        return null;
      }
      rows += batch.size();
      Vector[] columns = new Vector[types.size()];
      for (int i = 0; i < batch.width(); i++) {
        columns[i] = batch.column(i);
      }
      keys.forEach(key -> key.flag(columns, batch.size()));
      return new Batch(batch.size(), columns);
    };
  }

  /** The sorted rows, up to the first that Spark could not have placed. */
  BatchIterator checked(BatchIterator sorted) {
    return () -> {
      Batch batch = sorted.next();
      for (int i = 0; batch != null && i < keys.size(); i++) {
        keys.get(i).check(batch);
      }
      return batch;
    };
  }

  private final class Key {
    private final int column;
    private final KeyChanges earlierKeys;
    private int flag = -1;
    private @Nullable Exception error;
    private boolean lastRowFailed;

    Key(int column, List<SortField> earlier) {
      this.column = column;
      earlierKeys = new KeyChanges(earlier);
    }

    /** The first key needs no flag: any second row is a tie. */
    boolean isFlagged() {
      return flag >= 0;
    }

    void flag(Vector[] columns, int size) {
      long[] failed = new long[size];
      if (columns[column] instanceof FailingVector failing) {
        columns[column] = failing.values();
        for (int row = 0; row < size; row++) {
          try {
            failing.check(row);
          } catch (Exception e) {
            failed[row] = 1;
            error = error == null ? e : error;
          }
        }
      }
      if (isFlagged()) {
        columns[flag] = new FlatVector(ValueType.BOOLEAN, size, failed, null);
      } else if (error != null && rows > 1) {
        throw Rethrow.unchecked(error);
      }
    }

    void check(Batch sorted) {
      if (error == null || !isFlagged()) {
        return;
      }
      long[] changes = earlierKeys.next(sorted);
      long[] failed = sorted.column(flag).flat().values();
      for (int row = 0; row < sorted.size(); row++) {
        if (lastRowFailed && !Bits.get(changes, row)) {
          throw Rethrow.unchecked(error);
        }
        lastRowFailed = failed[row] != 0;
      }
    }
  }
}
