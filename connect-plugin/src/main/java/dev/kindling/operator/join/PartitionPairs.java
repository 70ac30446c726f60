package dev.kindling.operator.join;

import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.spark.Scala;
import org.apache.spark.rdd.RDD;
import scala.Tuple2;
import scala.collection.Iterator;

/** Runs an operator on every pair of two inputs' partitions, in the order of Spark's product. */
final class PartitionPairs {
  private PartitionPairs() {}

  /** Each partition passes through Spark's product as one element: the iterator of its batches. */
  static RDD<Batch> zip(RDD<Batch> left, RDD<Batch> right, Tasks.Zip zip) {
    var pairs =
        Tasks.mapPartitions(left, new Whole(), BatchIterator.class)
            .cartesian(
                Tasks.mapPartitions(right, new Whole(), BatchIterator.class),
                Scala.tag(BatchIterator.class));
    return Tasks.mapPartitions(pairs, new Opened(zip), Batch.class);
  }

  private record Whole() implements Tasks.PartitionFunction<Batch, BatchIterator> {
    @Override
    public Iterator<BatchIterator> apply(Iterator<Batch> partition) {
      return Iterator.single(Tasks.batches(partition));
    }
  }

  private record Opened(Tasks.Zip zip)
      implements Tasks.PartitionFunction<Tuple2<BatchIterator, BatchIterator>, Batch> {
    @Override
    public Iterator<Batch> apply(Iterator<Tuple2<BatchIterator, BatchIterator>> onePair) {
      var pair = onePair.next();
      return Tasks.iterator(zip.open(pair._1(), pair._2()));
    }
  }
}
