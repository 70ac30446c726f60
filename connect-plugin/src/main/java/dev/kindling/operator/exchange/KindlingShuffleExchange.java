package dev.kindling.operator.exchange;

import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.KindlingPlan;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.spark.BaseExchange;
import dev.kindling.spark.Scala;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.RDDOperationScope$;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.concurrent.Future;

/**
 * A shuffle of batches. It extends Spark's exchange for the metrics, the statistics and the
 * handling of its job, but never equals one: reuse would then hand batches to a reader of rows. It
 * is public because Catalyst copies a node through a public constructor.
 */
public final class KindlingShuffleExchange extends BaseExchange implements KindlingPlan {
  private static final long serialVersionUID = 1;

  /** It follows from the partitioning and the child, so equality leaves it out. */
  private final transient ShuffleKeys keys;

  private transient @Nullable RDD<Batch> input;
  private transient @Nullable ShuffleDependency<Object, InternalRow, InternalRow> dependency;

  public KindlingShuffleExchange(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> size,
      ShuffleKeys keys) {
    super(partitioning, child, origin, size);
    this.keys = keys;
  }

  public KindlingShuffleExchange(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> size,
      boolean pipelined,
      ShuffleKeys keys) {
    super(partitioning, child, origin, size, pipelined);
    this.keys = keys;
  }

  static KindlingShuffleExchange of(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> size,
      ShuffleKeys keys) {
    return TAKES_PIPELINED
        ? new KindlingShuffleExchange(partitioning, child, origin, size, false, keys)
        : new KindlingShuffleExchange(partitioning, child, origin, size, keys);
  }

  @Override
  public String nodeName() {
    return "KindlingExchange";
  }

  @Override
  public List<BatchProcessor> processors() {
    BatchProcessor processor = keys.processor();
    return processor == null ? List.of() : List.of(processor);
  }

  @Override
  public boolean supportsColumnar() {
    return true;
  }

  @Override
  public Future<MapOutputStatistics> mapOutputStatisticsFuture() {
    return input().getNumPartitions() == 0
        ? Future.successful(null)
        : sparkContext().submitMapStage(shuffleDependency());
  }

  /** Its records are chunks of batches, whatever the types that Spark's class declares. */
  @Override
  public synchronized ShuffleDependency<Object, InternalRow, InternalRow> shuffleDependency() {
    if (dependency == null) {
      dependency =
          RDDOperationScope$.MODULE$.withScope(
              sparkContext(), nodeName(), false, true, rddScopeId(), this::newDependency);
    }
    return dependency;
  }

  /** Adaptive execution casts it to batches, since this node is columnar. */
  @Override
  @SuppressWarnings("unchecked")
  public RDD<InternalRow> getShuffleRDD(ShufflePartitionSpec[] specs) {
    return (RDD<InternalRow>) (RDD<?>) read(specs).asColumnarBatches();
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return read(everyPartition()).asColumnarBatches();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return read(everyPartition()).asRows();
  }

  private ShuffledBatchRDD read(ShufflePartitionSpec[] specs) {
    return new ShuffledBatchRDD(shuffleDependency(), readMetrics(), specs, types());
  }

  private ShufflePartitionSpec[] everyPartition() {
    return IntStream.range(0, numPartitions())
        .mapToObj(i -> new CoalescedPartitionSpec(i, i + 1, Option.empty()))
        .toArray(ShufflePartitionSpec[]::new);
  }

  private List<DataType> types() {
    return Scala.list(output()).stream().map(Attribute::dataType).toList();
  }

  private synchronized RDD<Batch> input() {
    if (input == null) {
      input = KindlingExec.batches(child());
    }
    return input;
  }

  private ShuffleDependency<Object, InternalRow, InternalRow> newDependency() {
    var made =
        ShuffleDependencies.of(input(), types(), outputPartitioning(), keys, metrics(), conf());
    SQLMetric partitions = longMetric("numPartitions");
    partitions.set((long) made.partitioner().numPartitions());
    SQLMetrics.postDriverMetricUpdates(
        sparkContext(),
        sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
        Scala.seq(List.of(partitions)));
    return made;
  }

  @Override
  protected ShuffleExchangeExec with(
      Partitioning partitioning, SparkPlan child, ShuffleOrigin origin, Option<Object> size) {
    return of(partitioning, child, origin, size, keys);
  }

  @Override
  public Seq<Object> otherCopyArgs() {
    return Scala.seq(List.of(keys));
  }

  /** The {@code equals} of Spark's class asks this of its argument. */
  @Override
  public boolean canEqual(Object other) {
    return other instanceof KindlingShuffleExchange;
  }

  @Override
  @SuppressWarnings("SuperCallToObjectMethod") // Spark's class has one; its declaration does not.
  public boolean equals(Object other) {
    return other instanceof KindlingShuffleExchange && super.equals(other);
  }

  @Override
  public int hashCode() {
    return ~super.hashCode();
  }
}
