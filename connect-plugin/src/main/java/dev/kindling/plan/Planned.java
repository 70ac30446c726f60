package dev.kindling.plan;

import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * A subtree, planned both ways, for its parent to choose.
 *
 * @param rows the best plan for a parent that reads rows
 * @param feed the same rows in columns, if kernels can compute all of them
 */
record Planned(SparkPlan rows, @Nullable Feed feed) {
  static Planned declined(SparkPlan operator, List<Decline> declines) {
    return new Planned(Decline.mark(operator, declines), null);
  }
}
