package dev.kindling.onejob;

import dev.kindling.exec.Execution;
import dev.kindling.exec.Operator;
import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.Batch;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Stands for a shuffle: one task reads all of its child's partitions in turn. The operators below
 * still see each partition by itself, so sums round and overflow as they do in Spark.
 */
record GatherOperator() implements Operator {
  @Override
  public String name() {
    return "KindlingGather";
  }

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return new CoalesceExec(1, children.getFirst());
  }

  @Override
  public RDD<Batch> execute(Execution execution) {
    return Tasks.concatenate(execution.input(0));
  }
}
