package dev.kindling.operator.join;

import org.apache.spark.sql.execution.SparkPlan;

/** Follows a join's rows up Spark's plan. Equal plans may stand on both sides of a join. */
@SuppressWarnings("ReferenceEquality")
final class Ancestors {
  private Ancestors() {}

  /** Not so if a transition stands between them. */
  static boolean isChild(SparkPlan child, SparkPlan parent) {
    return parent.children().exists(each -> each == child);
  }

  /** An only child is on the left. */
  static Side sideOf(SparkPlan child, SparkPlan parent) {
    return parent.children().head() == child ? Side.LEFT : Side.RIGHT;
  }
}
