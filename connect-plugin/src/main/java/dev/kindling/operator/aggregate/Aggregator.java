package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.Vector;
import java.io.Serializable;
import java.util.List;

/** All that a task needs to know of one aggregate function, in one step. */
interface Aggregator extends Serializable {
  /** Adds what it needs to a task's accumulators. */
  Output start(Accumulators task);

  /** Reads a run of groups, into arrays of their own. */
  interface Output {
    /** The columns of Spark's buffer, or the function's value where the aggregator evaluates it. */
    List<Vector> columns(int from, int rows);
  }
}
