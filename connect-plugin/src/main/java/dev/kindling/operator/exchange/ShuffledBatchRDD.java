package dev.kindling.operator.exchange;

import dev.kindling.bridge.ColumnarBatches;
import dev.kindling.bridge.RowWriter;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.spark.Scala;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.serializer.SerializerManager;
import org.apache.spark.shuffle.BaseShuffleHandle;
import org.apache.spark.shuffle.BlockStoreShuffleReader;
import org.apache.spark.shuffle.ShuffleReadMetricsReporter;
import org.apache.spark.shuffle.ShuffleReader;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.CoalescedMapperPartitionSpec;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.PartialMapperPartitionSpec;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.ShuffledRowRDDPartition;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.storage.BlockId;
import scala.Function1;
import scala.collection.Iterator;

/**
 * The reduce side of a shuffle. Partitions and their locations are those of Spark's class, but its
 * elements are batches: read it through {@link #asColumnarBatches} or {@link #asRows}.
 */
final class ShuffledBatchRDD extends ShuffledRowRDD {
  private static final long serialVersionUID = 1;

  /** The outputs of some map tasks for some partitions. The ends are exclusive. */
  private record Blocks(int firstMap, int endMap, int firstPartition, int endPartition) {}

  private final scala.collection.immutable.Map<String, SQLMetric> readMetrics;
  private final DataType[] types;

  ShuffledBatchRDD(
      ShuffleDependency<Object, InternalRow, InternalRow> dependency,
      scala.collection.immutable.Map<String, SQLMetric> readMetrics,
      ShufflePartitionSpec[] specs,
      List<DataType> types) {
    super(dependency, readMetrics, specs);
    this.readMetrics = readMetrics;
    this.types = types.toArray(DataType[]::new);
  }

  RDD<ColumnarBatch> asColumnarBatches() {
    List<DataType> columns = List.of(types);
    return convert(batches -> ColumnarBatches.toSpark(batches, columns), ColumnarBatch.class);
  }

  RDD<InternalRow> asRows() {
    List<DataType> columns = List.of(types);
    return convert(batches -> RowWriter.rows(batches, columns), InternalRow.class);
  }

  private interface Conversion<T> extends Function1<Iterator<Batch>, Iterator<T>>, Serializable {
    Iterator<T> convert(BatchIterator batches);

    @Override
    default Iterator<T> apply(Iterator<Batch> batches) {
      return convert(Tasks.batches(batches));
    }
  }

  @SuppressWarnings("unchecked")
  private <T> RDD<T> convert(Conversion<T> conversion, Class<T> type) {
    return ((RDD<Batch>) (RDD<?>) this).mapPartitionsInternal(conversion, false, Scala.tag(type));
  }

  @Override
  @SuppressWarnings("unchecked")
  public Iterator<InternalRow> compute(Partition split, TaskContext task) {
    RowCounter metrics = new RowCounter(task, readMetrics);
    var chunks = reader(blocks(((ShuffledRowRDDPartition) split).spec()), task, metrics).read();
    BatchIterator batches =
        new ChunkReader(chunks, Stream.of(types).map(ValueTypes::of).toList(), metrics::addRows);
    return (Iterator<InternalRow>) (Iterator<?>) Tasks.iterator(batches);
  }

  private static Blocks blocks(ShufflePartitionSpec spec) {
    return switch (spec) {
      case CoalescedPartitionSpec s ->
          new Blocks(0, Integer.MAX_VALUE, s.startReducerIndex(), s.endReducerIndex());
      case PartialReducerPartitionSpec s ->
          new Blocks(s.startMapIndex(), s.endMapIndex(), s.reducerIndex(), s.reducerIndex() + 1);
      case PartialMapperPartitionSpec s ->
          new Blocks(s.mapIndex(), s.mapIndex() + 1, s.startReducerIndex(), s.endReducerIndex());
      case CoalescedMapperPartitionSpec s ->
          new Blocks(s.startMapIndex(), s.endMapIndex(), 0, s.numReducers());
      default -> throw new IllegalArgumentException("unknown part of a shuffle: " + spec);
    };
  }

  @SuppressWarnings("unchecked")
  private ShuffleReader<Object, Object> reader(
      Blocks blocks, TaskContext task, ShuffleReadMetricsReporter metrics) {
    SparkEnv env = SparkEnv.get();
    var handle = dependency().shuffleHandle();
    if (!((BatchShuffleWriter) dependency().shuffleWriterProcessor()).format().hasFrames()) {
      return env.shuffleManager()
          .getReader(
              handle,
              blocks.firstMap(),
              blocks.endMap(),
              blocks.firstPartition(),
              blocks.endPartition(),
              task,
              metrics);
    }
    return new BlockStoreShuffleReader<>(
        (BaseShuffleHandle<Object, ?, Object>) handle,
        env.mapOutputTracker()
            .getMapSizesByExecutorId(
                handle.shuffleId(),
                blocks.firstMap(),
                blocks.endMap(),
                blocks.firstPartition(),
                blocks.endPartition()),
        task,
        metrics,
        new FrameOpener(env),
        env.blockManager(),
        env.mapOutputTracker(),
        SortShuffleManager.canUseBatchFetch(blocks.firstPartition(), blocks.endPartition(), task));
  }

  /**
   * Spark's reader asks its serializer manager for one thing, to open a block. An error in this
   * stream counts as a failed fetch, so the block is written again.
   */
  private static final class FrameOpener extends SerializerManager {
    private static final SparkConf UNUSED = new SparkConf(false);

    private final SerializerManager sparks;
    private final Frames.Input frames = new Frames.Input();

    FrameOpener(SparkEnv env) {
      super(env.serializer(), UNUSED);
      sparks = env.serializerManager();
    }

    @Override
    public InputStream wrapStream(BlockId block, InputStream in) {
      return frames.open(sparks.wrapForEncryption(in));
    }
  }

  /** Counts rows as the records that were read, where a shuffle reader would count chunks. */
  private static final class RowCounter extends SQLShuffleReadMetricsReporter {
    RowCounter(TaskContext task, scala.collection.immutable.Map<String, SQLMetric> metrics) {
      super(task.taskMetrics().createTempShuffleReadMetrics(), metrics);
    }

    @Override
    public void incRecordsRead(long chunks) {}

    void addRows(int rows) {
      super.incRecordsRead(rows);
    }
  }
}
