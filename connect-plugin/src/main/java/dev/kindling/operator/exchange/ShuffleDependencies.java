package dev.kindling.operator.exchange;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkEnv;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.checksum.RowBasedChecksum;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import scala.Function2;
import scala.Option;
import scala.collection.Iterator;

/** Describes the map side of a shuffle to Spark's scheduler. */
final class ShuffleDependencies {
  private ShuffleDependencies() {}

  /** For a range partitioning, this runs the job that samples the input. */
  @SuppressWarnings("unchecked")
  static ShuffleDependency<Object, InternalRow, InternalRow> of(
      RDD<Batch> input,
      List<DataType> types,
      Partitioning partitioning,
      ShuffleKeys keys,
      scala.collection.immutable.Map<String, SQLMetric> metrics,
      SQLConf conf) {
    RDD<Batch> rows = keys.appendTo(input);
    PartitionFunction.Factory function = function(rows, partitioning, keys, conf);
    boolean dealsInTurn =
        partitioning instanceof RoundRobinPartitioning && function.partitions() > 1;
    if (dealsInTurn && conf.sortBeforeRepartition()) {
      rows = Tasks.map(rows, new RepeatableOrder(types));
    }
    // Unsorted, the order of the input decides the partitions. If a retry could change that order,
    // the scheduler has to know, and then runs all of the stage again.
    boolean orderSensitive = dealsInTurn && !conf.sortBeforeRepartition();
    RDD<?> mapSide =
        rows.mapPartitionsWithIndexInternal(
            (Function2<Object, Iterator<Batch>, Iterator<Batch>> & Serializable)
                (_, batches) -> batches,
            false,
            orderSensitive,
            false,
            Scala.tag(Batch.class));

    boolean checksums =
        conf.shuffleOrderIndependentChecksumEnabled()
            || conf.shuffleChecksumMismatchFullRetryEnabled();
    ShuffleFormat format = ShuffleFormat.of(SparkEnv.get());
    RowBasedChecksum[] carriers =
        new RowBasedChecksum[checksums && !format.isDirect() ? function.partitions() : 0];
    Arrays.setAll(carriers, _ -> new RowChecksum.Carrier());
    ShuffleDependency<Object, ?, ?> dependency =
        new ShuffleDependency<>(
            // Only the write processor reads it, and that takes batches.
            (RDD<scala.Product2<Object, byte[]>>) mapSide,
            new PartitionIdPassthrough(function.partitions()),
            new ChunkSerializer(),
            Option.empty(),
            Option.empty(),
            false,
            new BatchShuffleWriter(
                types.stream().map(ValueTypes::of).toList(),
                keys.positions(),
                function,
                format,
                checksums,
                metrics),
            carriers,
            conf.shuffleChecksumMismatchFullRetryEnabled(),
            conf.shuffleChecksumMismatchQueryLevelRollbackEnabled(),
            scala.reflect.ClassTag$.MODULE$.Int(),
            Scala.tag(byte[].class),
            Scala.tag(byte[].class));
    return (ShuffleDependency<Object, InternalRow, InternalRow>) dependency;
  }

  private static PartitionFunction.Factory function(
      RDD<Batch> rows, Partitioning partitioning, ShuffleKeys keys, SQLConf conf) {
    int partitions = partitioning.numPartitions();
    if (keys.areIds()) {
      return new PartitionFunction.Given(partitions);
    }
    if (partitions == 1) {
      return new PartitionFunction.RoundRobin(1);
    }
    return switch (partitioning) {
      case HashPartitioning _ -> new HashPartitionFunction.Factory(partitions);
      case RangePartitioning range -> RangeBounds.sample(rows, range, keys, conf);
      default -> new PartitionFunction.RoundRobin(partitions);
    };
  }
}
