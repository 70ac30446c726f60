package dev.kindling.operator.exchange;

import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchCodec;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.internal.SQLConf;
import scala.Function2;
import scala.collection.Iterator;

/**
 * The bounds of a range partitioning. A key goes to the first partition whose bound is not below
 * it. They are chosen as Spark chooses them, so an input that is sampled whole gets the same ones.
 */
final class RangeBounds implements PartitionFunction.Factory {
  private static final long serialVersionUID = 1;

  /** Spark's limit on the sample, and the excess that it takes from a task in case of skew. */
  private static final double MAX_SAMPLE = 1e6;

  private static final int OVERSAMPLING = 3;

  private final KeyOrder order;
  private final byte[] bounds;
  private final int partitions;

  private RangeBounds(KeyOrder order, Batch bounds) {
    this.order = order;
    this.bounds = BatchCodec.encode(bounds);
    partitions = bounds.size() + 1;
  }

  /** Runs the input once, and its tasks with far more rows than the others once more. */
  static RangeBounds sample(
      RDD<Batch> input, RangePartitioning range, ShuffleKeys keys, SQLConf conf) {
    KeyOrder order = KeyOrder.of(Scala.list(range.ordering()));
    int tasks = input.getNumPartitions();
    double wanted =
        Math.min(
            MAX_SAMPLE,
            (double) conf.rangeExchangeSampleSizePerPartition() * range.numPartitions());
    int perTask = (int) Math.ceil(OVERSAMPLING * wanted / Math.max(1, tasks));
    int[] sizes = new int[tasks];
    Arrays.fill(sizes, perTask);
    KeySample[] samples = new KeySample[tasks];
    new Sampler(keys.positions(), order.types(), sizes).run(input, samples);

    long rows = Stream.of(samples).mapToLong(KeySample::rows).sum();
    double fraction = Math.min(1, wanted / Math.max(1, rows));
    for (int task = 0; task < tasks; task++) {
      int share = (int) Math.ceil(fraction * samples[task].rows());
      sizes[task] = share > Math.max(perTask, samples[task].keys().size()) ? share : 0;
    }
    new Sampler(keys.positions(), order.types(), sizes).run(input, samples);
    return new RangeBounds(order, choose(samples, order, range.numPartitions()));
  }

  /** Distinct keys that cut the sample's weight into equal parts. */
  private static Batch choose(KeySample[] samples, KeyOrder order, int wanted) {
    BatchBuilder all = new BatchBuilder(order.types());
    float[] weights = new float[Stream.of(samples).mapToInt(sample -> sample.keys().size()).sum()];
    for (KeySample sample : samples) {
      int size = sample.keys().size();
      if (size > 0) {
        Arrays.fill(
            weights, all.size(), all.size() + size, (float) ((double) sample.rows() / size));
        all.append(sample.keys());
      }
    }
    Batch candidates = all.build();
    int[] sorted = order.sort(candidates);
    var comparator = order.comparator(candidates);
    int partitions = Math.min(wanted, sorted.length);
    double step = IntStream.of(sorted).mapToDouble(row -> weights[row]).sum() / partitions;
    int[] bounds = new int[partitions];
    int count = 0;
    double weight = 0;
    double target = step;
    for (int i = 0; i < sorted.length && count < partitions - 1; i++) {
      int row = sorted[i];
      weight += weights[row];
      if (weight >= target && (count == 0 || comparator.applyAsInt(row, bounds[count - 1]) > 0)) {
        bounds[count++] = row;
        target += step;
      }
    }
    return candidates.select(new Selection(bounds, count));
  }

  @Override
  public int partitions() {
    return partitions;
  }

  @Override
  public PartitionFunction open(int mapIndex) {
    return partitions == 1
        ? new PartitionFunction.RoundRobin(1).open(mapIndex)
        : order.search(BatchCodec.decode(bounds, order.types()));
  }

  /** Samples each task whose size is above 0. */
  private static final class Sampler
      implements Function2<TaskContext, Iterator<Batch>, byte[]>, Serializable {
    private static final long serialVersionUID = 1;

    private final int[] columns;
    private final ValueType[] types;
    private final int[] sizes;

    Sampler(int[] columns, List<ValueType> types, int[] sizes) {
      this.columns = columns;
      this.types = types.toArray(ValueType[]::new);
      this.sizes = sizes;
    }

    void run(RDD<Batch> input, KeySample[] samples) {
      List<Integer> tasks =
          IntStream.range(0, sizes.length).filter(task -> sizes[task] > 0).boxed().toList();
      if (tasks.isEmpty()) {
        return;
      }
      byte[][] results =
          (byte[][])
              input
                  .sparkContext()
                  .runJob(input, this, Scala.<Object>seq(tasks), Scala.tag(byte[].class));
      for (int i = 0; i < results.length; i++) {
        samples[tasks.get(i)] = KeySample.fromBytes(results[i], List.of(types));
      }
    }

    @Override
    public byte[] apply(TaskContext task, Iterator<Batch> input) {
      BatchIterator batches = Tasks.batches(input);
      BatchIterator keys =
          () -> {
            Batch batch = batches.next();
            return batch == null ? null : batch.project(columns);
          };
      int index = task.partitionId();
      return KeySample.of(keys, List.of(types), sizes[index], index).toBytes();
    }
  }
}
