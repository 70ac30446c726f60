package dev.kindling.onejob;

import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.LocalTask;
import dev.kindling.exec.Tasks;
import dev.kindling.kernels.function.Formula.Result;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** Runs the operators above a {@link DriverGatherOperator} on this thread, as if it were a task. */
record OnDriver() implements Attempt {

  @Override
  public Result run(SparkPlan plan, long from, long to) {
    List<byte[]> batches =
        LocalTask.run(
            plan.sparkContext(),
            KindlingExec.batches(plan),
            rows -> EncodedBatches.encode(Tasks.batches(rows).limited(from, to)));
    reportMetrics(plan);
    return new Finished(batches);
  }

  /** No real task has reported those of the operators that ran here. */
  private static void reportMetrics(SparkPlan top) {
    List<SQLMetric> metrics = new ArrayList<>();
    for (SparkPlan plan = top; ; plan = plan.children().head()) {
      metrics.addAll(Scala.list(plan.metrics().values().toSeq()));
      if (plan instanceof KindlingExec own && own.operator() instanceof DriverGatherOperator) {
        break;
      }
    }
    SparkContext spark = top.sparkContext();
    SQLMetrics.postDriverMetricUpdates(
        spark, spark.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()), Scala.seq(metrics));
  }
}
