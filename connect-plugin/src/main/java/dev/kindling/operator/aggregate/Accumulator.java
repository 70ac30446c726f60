package dev.kindling.operator.aggregate;

import java.io.Serializable;

/** A running total, extreme or choice for each group, which it keeps in {@link GroupStates}. */
interface Accumulator {
  /**
   * Takes at least one row of the current batch, in order. It raises Spark's error where Spark's
   * own buffer would overflow.
   */
  void add(GroupedRows rows);

  /**
   * Marks what the first so many groups hold as coming after all later rows: see {@link
   * SortFallback}. It matters only where a value depends on the order of the rows.
   */
  default void fallBack(int groups) {}

  /** Describes an accumulator to a task. Equal ones over the same rows are computed once. */
  interface Factory<A extends Accumulator> extends Serializable {
    A create(Accumulators task);
  }
}
