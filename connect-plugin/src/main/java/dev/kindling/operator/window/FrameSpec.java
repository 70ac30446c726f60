package dev.kindling.operator.window;

import java.io.Serializable;

/** The rows of its partition that a window function sees for one row. */
record FrameSpec(Bound lower, Bound upper) implements Serializable {
  sealed interface Bound extends Serializable {}

  /** The partition's first or last row. */
  record Unbounded() implements Bound {}

  /** So many rows after the current one; before it, if negative. */
  record RowOffset(int rows) implements Bound {}

  /** The first or last row that ties with the current one. */
  record Peers() implements Bound {}

  /** The first or last row whose order key is within the value that this column holds. */
  record KeyLimit(int column) implements Bound {}

  /**
   * As {@link KeyLimit}, for a decimal key plus this unscaled value. No column could hold that sum:
   * Spark lets it exceed the type's precision.
   */
  record DecimalOffset(long high, long low) implements Bound {}
}
