package dev.kindling.exec;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.NoSuchElementException;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ZippedPartitionsRDD2;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Function2;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Range;

/** Runs operators in Spark's tasks. */
public final class Tasks {
  /** An operator with one input, for one task. It does no work until a batch is asked for. */
  public interface Stage extends Serializable {
    BatchIterator open(BatchIterator input);
  }

  /** An operator with two inputs, for one task. It does no work until a batch is asked for. */
  public interface Zip extends Serializable {
    BatchIterator open(BatchIterator left, BatchIterator right);
  }

  /** A function from a partition to another, in any form. */
  public interface PartitionFunction<I, O>
      extends Function1<Iterator<I>, Iterator<O>>, Serializable {}

  private Tasks() {}

  public static RDD<Batch> map(RDD<Batch> input, Stage stage) {
    return mapPartitions(input, new Mapped(stage), Batch.class);
  }

  public static RDD<Batch> zip(RDD<Batch> left, RDD<Batch> right, Zip zip) {
    var tag = Scala.tag(Batch.class);
    return new ZippedPartitionsRDD2<>(
        left.sparkContext(), new Zipped(zip), left, right, false, tag, tag, tag);
  }

  /**
   * One partition, with the rows of all the input's in their order. It takes no shuffle, and opens
   * each partition only when its rows are asked for.
   */
  public static RDD<Batch> concatenate(RDD<Batch> input) {
    return new ConcatenatedRDD(input);
  }

  /** So many partitions, each of which holds its own index as an {@link Integer}. */
  public static RDD<Object> indexes(SparkContext spark, int partitions) {
    // Partitions travel by the user's serializer, and Kryo may refuse all but Spark's classes.
    return spark.parallelize(
        new Range.Exclusive(0, partitions, 1), partitions, Scala.tag(Object.class));
  }

  /** Unlike Spark's public method, this spares each query the closure cleaner. */
  public static <I, O> RDD<O> mapPartitions(
      RDD<I> input, PartitionFunction<I, O> function, Class<O> type) {
    return input.mapPartitionsInternal(function, false, Scala.tag(type));
  }

  public static BatchIterator batches(Iterator<Batch> iterator) {
    return iterator instanceof Batches own && own.ready == null
        ? own.source
        : () -> iterator.hasNext() ? iterator.next() : null;
  }

  /** Asking it whether there is more ends the life of the last batch. */
  public static Iterator<Batch> iterator(BatchIterator batches) {
    return new Batches(batches);
  }

  private record Mapped(Stage stage) implements PartitionFunction<Batch, Batch> {
    @Override
    public Iterator<Batch> apply(Iterator<Batch> input) {
      return iterator(stage.open(batches(input)));
    }
  }

  private record Zipped(Zip zip)
      implements Function2<Iterator<Batch>, Iterator<Batch>, Iterator<Batch>>, Serializable {
    @Override
    public Iterator<Batch> apply(Iterator<Batch> left, Iterator<Batch> right) {
      return iterator(zip.open(batches(left), batches(right)));
    }
  }

  private static final class Batches extends AbstractIterator<Batch> {
    private final BatchIterator source;
    private @Nullable Batch ready;

    Batches(BatchIterator source) {
      this.source = source;
    }

    @Override
    public boolean hasNext() {
      if (ready == null) {
        ready = source.next();
      }
      return ready != null;
    }

    @Override
    public Batch next() {
      Batch batch = hasNext() ? ready : null;
      if (batch == null) {
        throw new NoSuchElementException();
      }
      ready = null;
      return batch;
    }
  }
}
