package dev.kindling.expression.derived;

import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.vector.Batch;

/** Fills a kernel's column with a {@link DerivedColumn}, for one task. */
public interface DerivedColumnReader {
  /** A row that is not wanted may get any value. */
  void read(Batch batch, long[] wanted, Column into);

  /** Whether it would look at each row's value, and so gains from being asked for fewer. */
  default boolean isRowByRow(Batch batch) {
    return true;
  }
}
