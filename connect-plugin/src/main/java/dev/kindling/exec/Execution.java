package dev.kindling.exec;

import dev.kindling.expression.BatchProcessor;
import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.vector.Batch;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** What an {@link Operator} has when it is executed. Its subqueries have finished. */
public final class Execution {
  private final KindlingExec plan;

  Execution(KindlingExec plan) {
    this.plan = plan;
  }

  public SparkPlan plan() {
    return plan;
  }

  public SparkPlan child(int index) {
    return plan.children().apply(index);
  }

  /** Executes a child. */
  public RDD<Batch> input(int index) {
    return KindlingExec.batches(child(index));
  }

  public SQLMetric metric(String name) {
    return plan.longMetric(name);
  }

  /** For one of the operator's {@link Operator#processors}. */
  public BoundProcessor bind(BatchProcessor processor) {
    return plan.bind(processor);
  }
}
