package dev.kindling.aggregate;

import dev.kindling.kernels.data.Column;
import org.apache.spark.sql.catalyst.InternalRow;

/** One aggregate's running buffer, in one task. */
public interface Accumulator {
  /**
   * Takes rows in their order, and raises Spark's error where Spark's own buffer would overflow.
   *
   * @param live the rows that passed the filter and are not null
   * @param count how many those are, at least one
   */
  void add(Column values, long[] live, int count);

  /** Writes the buffer's fields, from {@code field} on, and returns the next one. */
  int write(InternalRow buffer, int field);
}
