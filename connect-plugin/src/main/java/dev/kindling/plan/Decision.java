package dev.kindling.plan;

import org.apache.spark.sql.execution.SparkPlan;

/** What an {@link OperatorRule} makes of an operator. */
public sealed interface Decision {
  record Accepted(SparkPlan plan, int gain) implements Decision {}

  record Declined(String reason) implements Decision {}

  /**
   * Offers a plan that gives columns. The planner takes it if that is worth the transitions.
   *
   * @param gain what it saves against Spark's operator in nanoseconds a row, leaving out its
   *     processors
   */
  static Decision accept(SparkPlan plan, int gain) {
    return new Accepted(plan, gain);
  }

  /** The reason is in the user's words, and names the root cause. */
  static Decision decline(String reason) {
    return new Declined(reason);
  }
}
