package org.apache.spark.sql.execution.exchange;

import org.apache.spark.MapOutputStatistics;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;
import scala.concurrent.Future;

/**
 * What javac reads in place of Spark's class of this name; no class file is made of it. It has the
 * members that Kindling uses, of both Spark 4.2 and 4.3.
 */
public class ShuffleExchangeExec extends Exchange {
  public ShuffleExchangeExec(
      Partitioning keys, SparkPlan child, ShuffleOrigin origin, Option<Object> size) {}

  public ShuffleExchangeExec(
      Partitioning keys,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> size,
      boolean pipelined) {}

  public static native ShuffleDependency<Object, InternalRow, InternalRow> prepareShuffleDependency(
      RDD<InternalRow> rows,
      Seq<Attribute> output,
      Partitioning keys,
      Serializer serializer,
      Map<String, SQLMetric> metrics);

  public static native ShuffleDependency<Object, InternalRow, InternalRow> prepareShuffleDependency(
      RDD<InternalRow> rows,
      Seq<Attribute> output,
      Partitioning keys,
      Serializer serializer,
      Map<String, SQLMetric> metrics,
      boolean pipelined);

  public static native ShuffleWriteProcessor createShuffleWriteProcessor(
      Map<String, SQLMetric> metrics);

  public native ShuffleExchangeExec copy(
      Partitioning keys, SparkPlan child, ShuffleOrigin origin, Option<Object> size);

  public native ShuffleExchangeExec copy(
      Partitioning keys,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> size,
      boolean pipelined);

  public native boolean pipelined();

  public native SparkPlan child();

  public native ShuffleOrigin shuffleOrigin();

  public native Option<Object> advisoryPartitionSize();

  public native Map<String, SQLMetric> readMetrics();

  public native RDD<InternalRow> inputRDD();

  public native Future<MapOutputStatistics> mapOutputStatisticsFuture();

  public native int numMappers();

  public native int numPartitions();

  public native int shuffleId();

  public native RDD<InternalRow> getShuffleRDD(ShufflePartitionSpec[] specs);

  public native Statistics runtimeStatistics();

  public native ShuffleDependency<Object, InternalRow, InternalRow> shuffleDependency();

  @Override
  public native RDD<InternalRow> doExecute();

  @Override
  public native Seq<Attribute> output();

  @Override
  public native Seq<SparkPlan> children();

  @Override
  public native int productArity();

  @Override
  public native Object productElement(int index);

  @Override
  public native boolean canEqual(Object other);

  @Override
  public native SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children);
}
