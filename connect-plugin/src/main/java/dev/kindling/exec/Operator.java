package dev.kindling.exec;

import dev.kindling.expression.BatchProcessor;
import dev.kindling.kernels.vector.Batch;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/**
 * One of Kindling's operators, as the driver holds it. What its tasks need goes in serializable
 * records of their own, never in this or in a plan.
 */
public interface Operator {
  /** As {@code EXPLAIN} and the UI show it. It starts with "Kindling". */
  String name();

  /**
   * Spark's operators for the same work, over these children. They answer for this one in all that
   * Spark asks: the output, the partitioning, the ordering and the canonical form.
   */
  SparkPlan asSpark(List<SparkPlan> children);

  /** False if its rows do not come in the order that {@link #asSpark} promises. */
  default boolean keepsOrder() {
    return true;
  }

  /** All that it evaluates. */
  default List<BatchProcessor> processors() {
    return List.of();
  }

  /** New metrics of its own. The output rows and the processors' are added for it. */
  default Map<String, SQLMetric> metrics(SparkContext spark) {
    return Map.of();
  }

  RDD<Batch> execute(Execution execution);

  /**
   * Whether it only reads a table or changes the rows' form, and so counts as no operator of a
   * query.
   */
  default boolean isPlumbing() {
    return false;
  }
}
