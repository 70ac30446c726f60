package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.FlatVector;

/** A sum that starts at zero. */
interface SumAccumulator extends Accumulator {
  /** A run of groups' sums, null where Spark's buffer has overflowed to null. */
  FlatVector sums(int from, int rows);
}
