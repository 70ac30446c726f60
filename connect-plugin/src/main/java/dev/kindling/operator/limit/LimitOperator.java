package dev.kindling.operator.limit;

import dev.kindling.exec.Execution;
import dev.kindling.exec.Operator;
import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.spark.Catalyst;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;

/** Keeps each partition's rows from an offset up to a limit, and reads no further. */
record LimitOperator(SparkPlan spark, String name, int offset, int limit) implements Operator {
  /** Counting rows costs Spark next to nothing. What pays is the transitions that are spared. */
  static final int GAIN = 0;

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return Catalyst.withChildren(spark, children);
  }

  @Override
  public RDD<Batch> execute(Execution execution) {
    return Tasks.map(execution.input(0), new LimitStage(offset, limit));
  }
}
