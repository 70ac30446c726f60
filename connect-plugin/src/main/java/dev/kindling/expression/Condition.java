package dev.kindling.expression;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Selection;

/** A processor's filter, for one task. */
@FunctionalInterface
public interface Condition {
  /** The rows that pass, in order. If a row raises an error, so does this. */
  Selection test(Batch batch);
}
