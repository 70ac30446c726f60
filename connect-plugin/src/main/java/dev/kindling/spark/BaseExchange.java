package dev.kindling.spark;

import static dev.kindling.spark.SparkRelease.V4_2;
import static dev.kindling.spark.SparkRelease.V4_3;

import org.apache.spark.ShuffleDependency;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.json4s.JValue;
import scala.Option;
import scala.Tuple2;

/**
 * Spark's exchange as a superclass. Spark 4.3 gave it a fifth field, {@code pipelined}, and
 * Catalyst copies a node through the public constructor that takes all of its fields. So a subclass
 * has one constructor for each of the two here.
 */
public abstract class BaseExchange extends ShuffleExchangeExec {
  private static final long serialVersionUID = 1;

  /** Whether the constructor to call is the one with {@code pipelined}. */
  protected static final boolean TAKES_PIPELINED = SparkRelease.CURRENT != V4_2;

  @OnlyOn(V4_2)
  protected BaseExchange(
      Partitioning partitioning, SparkPlan child, ShuffleOrigin origin, Option<Object> size) {
    super(partitioning, child, origin, size);
  }

  @OnlyOn(V4_3)
  protected BaseExchange(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> size,
      boolean pipelined) {
    super(partitioning, child, origin, size, pipelined);
  }

  /** Whether its readers start before its writers end, which only Spark's own exchange can do. */
  public static boolean isPipelined(ShuffleExchangeExec exchange) {
    return TAKES_PIPELINED && pipelinedFieldOf(exchange);
  }

  /** An exchange of the subclass, with these fields. */
  protected abstract ShuffleExchangeExec with(
      Partitioning partitioning, SparkPlan child, ShuffleOrigin origin, Option<Object> size);

  @Override
  @OnlyOn(V4_2)
  public final ShuffleExchangeExec copy(
      Partitioning partitioning, SparkPlan child, ShuffleOrigin origin, Option<Object> size) {
    return with(partitioning, child, origin, size);
  }

  @Override
  @OnlyOn(V4_3)
  public final ShuffleExchangeExec copy(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> size,
      boolean pipelined) {
    return pipelined
        ? super.copy(partitioning, child, origin, size, true)
        : with(partitioning, child, origin, size);
  }

  /** Scala cannot find the names of a Java constructor's parameters. */
  @Override
  public final scala.collection.immutable.List<Tuple2<String, JValue>> jsonFields() {
    return (TAKES_PIPELINED ? asSpark43() : asSpark42()).jsonFields();
  }

  /** Spark's own shuffle of this exchange's rows. */
  protected final ShuffleDependency<Object, InternalRow, InternalRow> rowDependency(
      Partitioning keys,
      Serializer serializer,
      scala.collection.immutable.Map<String, SQLMetric> metrics) {
    return TAKES_PIPELINED
        ? rowDependency43(keys, serializer, metrics)
        : rowDependency42(keys, serializer, metrics);
  }

  @OnlyOn(V4_3)
  private static boolean pipelinedFieldOf(ShuffleExchangeExec exchange) {
    return exchange.pipelined();
  }

  @OnlyOn(V4_2)
  private SparkPlan asSpark42() {
    return super.copy(outputPartitioning(), child(), shuffleOrigin(), advisoryPartitionSize());
  }

  @OnlyOn(V4_3)
  private SparkPlan asSpark43() {
    return super.copy(
        outputPartitioning(), child(), shuffleOrigin(), advisoryPartitionSize(), false);
  }

  @OnlyOn(V4_2)
  private ShuffleDependency<Object, InternalRow, InternalRow> rowDependency42(
      Partitioning keys,
      Serializer serializer,
      scala.collection.immutable.Map<String, SQLMetric> metrics) {
    return prepareShuffleDependency(inputRDD(), child().output(), keys, serializer, metrics);
  }

  @OnlyOn(V4_3)
  private ShuffleDependency<Object, InternalRow, InternalRow> rowDependency43(
      Partitioning keys,
      Serializer serializer,
      scala.collection.immutable.Map<String, SQLMetric> metrics) {
    return prepareShuffleDependency(inputRDD(), child().output(), keys, serializer, metrics, false);
  }
}
