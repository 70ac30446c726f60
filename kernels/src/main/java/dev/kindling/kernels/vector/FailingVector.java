package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Column;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Computed values of which some have raised an error. Spark evaluates such a value only where it is
 * used, perhaps after a filter or a join has dropped its row. So the error waits here, and is
 * thrown only if the row is read.
 */
public final class FailingVector extends LazyVector {
  private final Vector values;
  private final @Nullable Exception[] errors;

  /** The errors are by row, and the first {@code values.size()} hold one at least. */
  public FailingVector(Vector values, @Nullable Exception[] errors) {
    super(values.type(), values.size());
    this.values = values;
    this.errors = errors;
  }

  /** The values, for a reader that calls {@link #check} for each row that it reads. */
  public Vector values() {
    return values;
  }

  /** Throws the row's error, if it has one. */
  public void check(int row) {
    Exception error = errors[row];
    if (error != null) {
      throw Rethrow.unchecked(error);
    }
  }

  @Override
  protected Vector decode() {
    for (int row = 0; row < size(); row++) {
      check(row);
    }
    return values;
  }

  @Override
  public Vector select(Selection selection) {
    @Nullable Exception[] kept = new Exception[selection.count()];
    Arrays.setAll(kept, i -> errors[selection.rows()[i]]);
    Vector selected = values.select(selection);
    return Arrays.stream(kept).allMatch(Objects::isNull)
        ? selected
        : new FailingVector(selected, kept);
  }

  @Override
  public Vector slice(int from, int rows) {
    return select(Selection.range(from, rows));
  }

  @Override
  public Vector gather(Selection selection) {
    return select(selection).load();
  }

  @Override
  public boolean read(int from, int rows, Column into) {
    return false;
  }
}
