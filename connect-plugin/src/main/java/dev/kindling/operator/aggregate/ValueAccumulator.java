package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.FlatVector;

/** Folds values into one of their own type. */
interface ValueAccumulator extends Accumulator {
  /** A run of groups' values. That of a group with no row means nothing. */
  FlatVector values(int from, int rows);
}
