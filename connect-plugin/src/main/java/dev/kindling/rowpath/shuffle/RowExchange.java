package dev.kindling.rowpath.shuffle;

import dev.kindling.rowpath.slots.Slots;
import dev.kindling.spark.BaseExchange;
import dev.kindling.spark.Scala;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDDOperationScope$;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Spark's exchange in all but its serializer and the slots in its keys' code, and equal to it, so
 * adaptive execution and reuse see no difference. It is public because Catalyst copies a node
 * through a public constructor.
 */
public final class RowExchange extends BaseExchange {
  private static final long serialVersionUID = 1;

  private static final Set<String> WRITE_METRICS =
      Set.of(
          SQLShuffleWriteMetricsReporter.SHUFFLE_BYTES_WRITTEN(),
          SQLShuffleWriteMetricsReporter.SHUFFLE_RECORDS_WRITTEN(),
          SQLShuffleWriteMetricsReporter.SHUFFLE_WRITE_TIME());

  private transient @Nullable ShuffleDependency<Object, InternalRow, InternalRow> dependency;

  public RowExchange(
      Partitioning partitioning, SparkPlan child, ShuffleOrigin origin, Option<Object> size) {
    super(partitioning, child, origin, size);
  }

  public RowExchange(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> size,
      boolean pipelined) {
    super(partitioning, child, origin, size, pipelined);
  }

  static RowExchange of(
      Partitioning partitioning, SparkPlan child, ShuffleOrigin origin, Option<Object> size) {
    return TAKES_PIPELINED
        ? new RowExchange(partitioning, child, origin, size, false)
        : new RowExchange(partitioning, child, origin, size);
  }

  @Override
  protected ShuffleExchangeExec with(
      Partitioning partitioning, SparkPlan child, ShuffleOrigin origin, Option<Object> size) {
    return of(partitioning, child, origin, size);
  }

  @Override
  public synchronized ShuffleDependency<Object, InternalRow, InternalRow> shuffleDependency() {
    if (dependency == null) {
      dependency =
          RDDOperationScope$.MODULE$.withScope(
              sparkContext(), nodeName(), false, true, rddScopeId(), this::newDependency);
    }
    return dependency;
  }

  private ShuffleDependency<Object, InternalRow, InternalRow> newDependency() {
    var made =
        rowDependency(
            Slots.inKeys(outputPartitioning()),
            new RowSerializer(child().output().size(), longMetric("dataSize")),
            Scala.map(
                WRITE_METRICS.stream().collect(Collectors.toMap(name -> name, this::longMetric))));
    SQLMetric partitions = longMetric("numPartitions");
    partitions.set((long) made.partitioner().numPartitions());
    SQLMetrics.postDriverMetricUpdates(
        sparkContext(),
        sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
        Scala.seq(List.of(partitions)));
    return made;
  }
}
