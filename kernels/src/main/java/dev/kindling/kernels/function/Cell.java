package dev.kindling.kernels.function;

import dev.kindling.kernels.lanes.Value;

/**
 * A SQL value for each row.
 *
 * @param valid where it is not null
 * @param flagged where evaluating it needs Spark. A function passes an argument's flag on wherever
 *     Spark may evaluate that argument, so a branch not taken flags nothing.
 */
public record Cell(Value value, Value valid, Value flagged) {
  /** Where a boolean is true, and so not null. */
  public Value isTrue() {
    return value.and(valid);
  }

  Value isFalse() {
    return value.not().and(valid);
  }
}
