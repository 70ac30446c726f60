package dev.kindling.exec;

import dev.kindling.kernels.vector.BatchIterator;

/** An operator that saves a stage by finishing on the driver, where its rows are collected. */
public interface CollectingOperator extends Operator {
  /** Runs its job, and gives the rows of {@link #execute}. */
  BatchIterator collect(Execution execution);
}
