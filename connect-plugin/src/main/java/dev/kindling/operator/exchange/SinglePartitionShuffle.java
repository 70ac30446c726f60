package dev.kindling.operator.exchange;

import dev.kindling.exec.Execution;
import dev.kindling.exec.KindlingExec;
import dev.kindling.kernels.vector.Batch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/** A shuffle within an operator, which takes all rows to one task in the same job. */
public final class SinglePartitionShuffle {
  private SinglePartitionShuffle() {}

  /** What the operator must have among its metrics. */
  public static Map<String, SQLMetric> metrics(SparkContext spark) {
    Map<String, SQLMetric> metrics = new HashMap<>();
    metrics.put("dataSize", SQLMetrics.createSizeMetric(spark, "data size", -1));
    SQLShuffleWriteMetricsReporter.createShuffleWriteMetrics(spark).foreachEntry(metrics::put);
    SQLShuffleReadMetricsReporter.createShuffleReadMetrics(spark).foreachEntry(metrics::put);
    return metrics;
  }

  /** The rows, which have the columns of the operator's first child, in one partition. */
  @SuppressWarnings("unchecked")
  public static RDD<Batch> of(RDD<Batch> input, Execution execution) {
    SparkPlan plan = execution.plan();
    List<DataType> types = KindlingExec.types(execution.child(0));
    ShuffleKeys none = new ShuffleKeys(null, List.of(), List.of(), false);
    var dependency =
        ShuffleDependencies.of(
            input, types, SinglePartition$.MODULE$, none, plan.metrics(), plan.conf());
    ShufflePartitionSpec[] whole = {new CoalescedPartitionSpec(0, 1, Option.empty())};
    return (RDD<Batch>) (RDD<?>) new ShuffledBatchRDD(dependency, plan.metrics(), whole, types);
  }
}
