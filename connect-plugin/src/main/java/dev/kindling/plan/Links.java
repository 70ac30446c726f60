package dev.kindling.plan;

import dev.kindling.exec.KindlingExec;
import dev.kindling.support.Scala;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;

/** The links from operators to logical plans, by which adaptive execution plans a query again. */
final class Links {
  private Links() {}

  /** Links an operator, and it alone, as the one it replaces was. */
  static <T extends SparkPlan> T copy(SparkPlan from, T to) {
    LogicalPlan link = Scala.orNull(from.logicalLink());
    if (link != null) {
      to.setTagValue(SparkPlan.LOGICAL_PLAN_TAG(), link);
    }
    return to;
  }

  /**
   * Links everything from each of Kindling's operators down to its source as the operator is.
   *
   * <p>A cached scan shares its link with the filter over it. Once the scan is a finished stage,
   * Spark replaces that logical plan by the highest operator with the link. Had an aggregate taken
   * the filter in, that would be the bare scan, and the filter would be lost.
   */
  static void extendToSources(SparkPlan plan) {
    for (SparkPlan child : Scala.list(plan.children())) {
      if (plan instanceof KindlingExec && !(child instanceof QueryStageExec)) {
        copy(plan, child);
      }
      extendToSources(child);
    }
  }
}
