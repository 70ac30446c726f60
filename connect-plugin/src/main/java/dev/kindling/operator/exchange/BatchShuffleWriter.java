package dev.kindling.operator.exchange;

import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.spark.Scala;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import scala.collection.Iterator;

/** The map side of a shuffle, which Spark runs over each task's batches. */
final class BatchShuffleWriter extends ShuffleWriteProcessor {
  private static final long serialVersionUID = 1;

  private final ValueType[] types;
  private final int[] keyColumns;
  private final PartitionFunction.Factory function;
  private final ShuffleFormat format;
  private final boolean withChecksum;
  private final scala.collection.immutable.Map<String, SQLMetric> metrics;

  BatchShuffleWriter(
      List<ValueType> types,
      int[] keyColumns,
      PartitionFunction.Factory function,
      ShuffleFormat format,
      boolean withChecksum,
      scala.collection.immutable.Map<String, SQLMetric> metrics) {
    this.types = types.toArray(ValueType[]::new);
    this.keyColumns = keyColumns;
    this.function = function;
    this.format = format;
    this.withChecksum = withChecksum;
    // Every metric that travels with a task is deserialized there, and sent back.
    this.metrics =
        Scala.map(
            Stream.of(
                    "dataSize",
                    SQLShuffleWriteMetricsReporter.SHUFFLE_BYTES_WRITTEN(),
                    SQLShuffleWriteMetricsReporter.SHUFFLE_RECORDS_WRITTEN(),
                    SQLShuffleWriteMetricsReporter.SHUFFLE_WRITE_TIME())
                .collect(Collectors.toMap(name -> name, metrics::apply)));
  }

  ShuffleFormat format() {
    return format;
  }

  @Override
  @SuppressWarnings("unchecked")
  public MapStatus write(
      Iterator<Object> batches,
      ShuffleDependency<?, ?, ?> dependency,
      long mapId,
      int mapIndex,
      TaskContext task) {
    MapInput input =
        new MapInput(
            Tasks.batches((Iterator<Batch>) (Iterator<?>) batches),
            types.length,
            keyColumns,
            function.open(mapIndex),
            withChecksum);
    var reporter =
        new SQLShuffleWriteMetricsReporter(task.taskMetrics().shuffleWriteMetrics(), metrics);
    MapStatus status =
        format.isDirect()
            ? new MapOutputWriter(List.of(types), format, dependency, task)
                .write(input, mapId, reporter)
            : super.write(
                new ChunkRecords(input, List.of(types), dependency, task),
                dependency,
                mapId,
                mapIndex,
                task);
    reporter.incRecordsWritten(input.rows());
    metrics.apply("dataSize").add(input.rowBytes());
    return status;
  }

  /** For a manager's own writer, which would count chunks as records. */
  @Override
  public ShuffleWriteMetricsReporter createMetricsReporter(TaskContext task) {
    return new SQLShuffleWriteMetricsReporter(task.taskMetrics().shuffleWriteMetrics(), metrics) {
      @Override
      public void incRecordsWritten(long chunks) {}

      @Override
      public void decRecordsWritten(long chunks) {}
    };
  }
}
