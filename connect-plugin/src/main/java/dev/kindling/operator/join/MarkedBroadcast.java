package dev.kindling.operator.join;

import dev.kindling.exec.Tasks;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.operator.broadcast.BroadcastRows;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;
import scala.Function2;
import scala.Option;
import scala.collection.Iterator;

/**
 * The broadcast rows that a nested-loop join gives by themselves, such as those that an outer join
 * found no match for. No task sees all their matches, so a job of its own marks them, as in Spark.
 *
 * @param partitions how many share the output
 */
record MarkedBroadcast(
    JoinSpec spec, Side build, Broadcast<Object> broadcast, BitSet matched, int partitions)
    implements Tasks.PartitionFunction<Object, Batch> {
  /** Each task sends the driver a bit for each row. A job that would send more has fewer tasks. */
  private static final long MAX_BITS_COLLECTED = 64L << 23;

  /** Runs that job. The broadcast must fit one table. */
  static RDD<Batch> rows(
      JoinSpec spec, Side build, Broadcast<Object> broadcast, RDD<Batch> streamed) {
    SparkContext spark = streamed.sparkContext();
    BitSet matched = new BitSet();
    Marker marker = new Marker(spec.as(JoinKind.outerOn(build)), build, broadcast);
    long rows = Objects.requireNonNull(BroadcastRows.in(broadcast)).rows();
    int tasks = (int) Math.max(1, MAX_BITS_COLLECTED / Math.max(1, rows));
    RDD<Batch> input =
        streamed.getNumPartitions() <= tasks
            ? streamed
            : streamed.coalesce(tasks, false, Option.empty(), null);
    for (long[] marks : (long[][]) spark.runJob(input, marker, Scala.tag(long[].class))) {
      matched.or(BitSet.valueOf(marks));
    }
    int partitions = spec.kind().givesPairs() ? 1 : spark.defaultParallelism();
    return Tasks.mapPartitions(
        Tasks.indexes(spark, partitions),
        new MarkedBroadcast(spec, build, broadcast, matched, partitions),
        Batch.class);
  }

  private record Marker(JoinSpec spec, Side build, Broadcast<Object> broadcast)
      implements Function2<TaskContext, Iterator<Batch>, long[]>, Serializable {
    @Override
    public long[] apply(TaskContext task, Iterator<Batch> streamed) {
      var table = Objects.requireNonNull(BroadcastRows.in(broadcast)).table();
      return new PairJoin(new JoinProbe(spec, table, build, Tasks.batches(streamed))).markAll();
    }
  }

  @Override
  public Iterator<Batch> apply(Iterator<Object> number) {
    BroadcastRows rows = Objects.requireNonNull(BroadcastRows.in(broadcast));
    int[] given = IntStream.range(0, Math.toIntExact(rows.rows())).filter(this::isGiven).toArray();
    long partition = (Integer) number.next();
    int from = (int) (partition * given.length / partitions);
    int to = (int) ((partition + 1) * given.length / partitions);
    return Tasks.iterator(new Share(rows.batches(), Arrays.copyOfRange(given, from, to)));
  }

  private boolean isGiven(int row) {
    return spec.kind() == JoinKind.EXISTENCE || matched.get(row) == (spec.kind() == JoinKind.SEMI);
  }

  /** The output for some rows, which ascend. */
  private final class Share implements BatchIterator {
    private final BatchIterator batches;
    private final int[] rows;
    private int done;
    private int firstOfBatch;

    Share(BatchIterator batches, int[] rows) {
      this.batches = batches;
      this.rows = rows;
    }

    @Override
    public @Nullable Batch next() {
      while (done < rows.length) {
        Batch batch = Objects.requireNonNull(batches.next());
        long[] wanted = new long[Bits.words(batch.size())];
        long[] flags = new long[batch.size()];
        int count = 0;
        for (; done < rows.length && rows[done] < firstOfBatch + batch.size(); done++) {
          Bits.set(wanted, rows[done] - firstOfBatch, true);
          flags[count++] = matched.get(rows[done]) ? 1 : 0;
        }
        firstOfBatch += batch.size();
        if (count > 0) {
          return output(batch.select(Selection.of(wanted)), flags);
        }
      }
      return null;
    }

    private Batch output(Batch own, long[] flags) {
      if (spec.kind() == JoinKind.EXISTENCE) {
        return spec.leftAlone(own, new FlatVector(ValueType.BOOLEAN, own.size(), flags, null));
      }
      return spec.kind().givesPairs() ? spec.withNulls(build, own) : spec.leftAlone(own);
    }
  }
}
