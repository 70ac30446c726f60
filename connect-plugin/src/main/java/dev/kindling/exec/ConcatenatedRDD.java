package dev.kindling.exec;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.Dependency;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDDPartition;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * One partition with all those of its parent, in their order, even if there are none. Spark's
 * {@code coalesce} orders them by where they are stored.
 */
final class ConcatenatedRDD extends RDD<Batch> {
  private static final long serialVersionUID = 1;

  private final RDD<Batch> parent;

  /** An RDD forgets its partitions when it is sent to a task. */
  private final Partition[] parts;

  ConcatenatedRDD(RDD<Batch> parent) {
    super(
        parent.sparkContext(),
        Scala.<Dependency<?>>seq(List.of(new OnAll(parent, parent.getNumPartitions()))),
        Scala.tag(Batch.class));
    this.parent = parent;
    parts = parent.partitions();
  }

  @Override
  public Partition[] getPartitions() {
    // Spark's class of a partition that is only a number.
    return new Partition[] {new ShuffledRDDPartition(0)};
  }

  @Override
  public Iterator<Batch> compute(Partition whole, TaskContext task) {
    return Tasks.iterator(
        new BatchIterator() {
          private int opened;
          private BatchIterator current = () -> null;

          @Override
          public @Nullable Batch next() {
            Batch batch = current.next();
            while (batch == null && opened < parts.length) {
              current = Tasks.batches(parent.iterator(parts[opened++], task));
              batch = current.next();
            }
            return batch;
          }
        });
  }

  private static final class OnAll extends NarrowDependency<Batch> {
    private static final long serialVersionUID = 1;

    private final int partitions;

    OnAll(RDD<Batch> parent, int partitions) {
      super(parent);
      this.partitions = partitions;
    }

    @Override
    public Seq<Object> getParents(int partition) {
      return new scala.collection.immutable.Range.Exclusive(0, partitions, 1);
    }
  }
}
