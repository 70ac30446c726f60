package dev.kindling.plan;

import org.apache.spark.sql.execution.SparkPlan;

/** Offers one class of Spark's operators to Kindling. */
public interface OperatorRule<T extends SparkPlan> {
  Class<T> target();

  /** The node still has Spark's own children; the context has them in columns. */
  Decision plan(T node, RuleContext context);
}
