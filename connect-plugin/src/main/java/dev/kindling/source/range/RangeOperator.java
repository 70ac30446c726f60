package dev.kindling.source.range;

import dev.kindling.exec.Execution;
import dev.kindling.exec.Operator;
import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.Batch;
import java.math.BigInteger;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.Iterator;

record RangeOperator(RangeExec range) implements Operator {
  @Override
  public String name() {
    return "KindlingRange";
  }

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return range;
  }

  @Override
  public boolean isPlumbing() {
    return true;
  }

  @Override
  public RDD<Batch> execute(Execution execution) {
    int parts = range.numSlices();
    RDD<Object> indexes = Tasks.indexes(execution.plan().sparkContext(), parts);
    return Tasks.mapPartitions(
        indexes,
        new Generate(range.start(), range.step(), range.numElements().toLong(), parts),
        Batch.class);
  }

  private record Generate(long start, long step, long count, int parts)
      implements Tasks.PartitionFunction<Object, Batch> {
    @Override
    public Iterator<Batch> apply(Iterator<Object> index) {
      int part = (Integer) index.next();
      long before = rowsBefore(part);
      // The product may wrap, but the sum is a value of the range, and so comes out right.
      return Tasks.iterator(
          new RangeBatches(start + before * step, rowsBefore(part + 1) - before, step));
    }

    private long rowsBefore(int part) {
      return BigInteger.valueOf(count)
          .multiply(BigInteger.valueOf(part))
          .divide(BigInteger.valueOf(parts))
          .longValue();
    }
  }
}
