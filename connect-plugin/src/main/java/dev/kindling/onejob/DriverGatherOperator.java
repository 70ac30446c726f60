package dev.kindling.onejob;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.exec.Execution;
import dev.kindling.exec.Operator;
import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.Function2;
import scala.collection.Iterator;

/**
 * Stands for the shuffle of an ungrouped aggregate: a job sends each partition's one row to the
 * driver, where the operators above run.
 */
final class DriverGatherOperator implements Operator {
  /** Kept as Spark keeps a shuffle's output: a second action on the plan reads no table. */
  private volatile @Nullable List<byte[]> gathered;

  @Override
  public String name() {
    return "KindlingGatherOnDriver";
  }

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return new CoalesceExec(1, children.getFirst());
  }

  @Override
  public RDD<Batch> execute(Execution execution) {
    SparkContext spark = execution.plan().sparkContext();
    // No lock is held during the job: a thread that waited for one could not be cancelled.
    List<byte[]> batches = gathered;
    if (batches == null) {
      Object results = spark.runJob(execution.input(0), new Encode(), Scala.tag(byte[][].class));
      batches = Stream.of((byte[][][]) results).flatMap(Stream::of).toList();
      gathered = batches;
    }
    List<ValueType> types = ValueTypes.of(Scala.list(execution.child(0).output()));
    return Tasks.mapPartitions(Tasks.indexes(spark, 1), new Decode(batches, types), Batch.class);
  }

  /** A class, since for a lambda Spark's closure cleaner parses a class file in every job. */
  private record Encode()
      implements Function2<TaskContext, Iterator<Batch>, byte[][]>, Serializable {
    @Override
    public byte[][] apply(TaskContext task, Iterator<Batch> partition) {
      return EncodedBatches.encode(Tasks.batches(partition)).toArray(byte[][]::new);
    }
  }

  private record Decode(List<byte[]> batches, List<ValueType> types)
      implements Tasks.PartitionFunction<Object, Batch> {
    @Override
    public Iterator<Batch> apply(Iterator<Object> index) {
      return Tasks.iterator(EncodedBatches.decode(batches, types).coalesced());
    }
  }
}
