package dev.kindling.aggregate;

import dev.kindling.columns.Values;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;

/** A running total or extreme for each group, in one task. */
interface Accumulator {
  /** Makes room for this many groups. Each takes at most {@link #bytesPerGroup}. */
  void resize(int groups);

  default int bytesPerGroup() {
    return Long.BYTES;
  }

  /**
   * Takes rows in their order, and raises Spark's error where Spark's own buffer would overflow.
   *
   * @param live at least one row; all passed the filter and none is null
   */
  void add(Values values, Rows live);

  /** Writes one field. An extreme is asked only for a group that has had a row. */
  void write(int group, UnsafeRowWriter row, int field);
}
