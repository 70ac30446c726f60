package dev.kindling.operator.write;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.spark.Scala;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.TaskContext;
import org.apache.spark.internal.io.FileCommitProtocol;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.AttributeSet$;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.execution.datasources.FileFormatWriter$;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.WriteJobDescription;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.Iterator;

/**
 * Runs Spark's own write task, which chooses each row's file, counts, commits and aborts. It is
 * told that the table has only the columns that choose a file, and {@link RowRouter} writes the
 * real ones.
 */
record WriteTask(WriteJobDescription job, FileCommitProtocol committer, String tracker)
    implements Tasks.PartitionFunction<Batch, WriterCommitMessage> {
  @Override
  public Iterator<WriterCommitMessage> apply(Iterator<Batch> input) {
    List<Attribute> all = List.copyOf(Scala.list(job.allColumns()));
    AttributeSet partitions = AttributeSet.apply(Scala.seq(Scala.list(job.partitionColumns())));
    AttributeSet buckets =
        job.bucketSpec().isDefined()
            ? job.bucketSpec().get().bucketIdExpression().references()
            : AttributeSet$.MODULE$.empty();
    Predicate<Attribute> choosesFile = each -> partitions.contains(each) || buckets.contains(each);
    List<Attribute> keys = all.stream().filter(choosesFile).toList();
    RowRouter router =
        new RowRouter(
            Tasks.batches(input),
            positions(all, choosesFile),
            ValueTypes.dataTypes(keys),
            positions(all, each -> !partitions.contains(each)));
    var keysOnly =
        new WriteJobDescription(
            job.uuid(),
            job.serializableHadoopConf(),
            new Writers(job, router),
            Scala.seq(keys),
            Scala.seq(keys.stream().filter(each -> !partitions.contains(each)).toList()),
            job.partitionColumns(),
            job.bucketSpec(),
            job.path(),
            job.customPartitionLocations(),
            job.maxRecordsPerFile(),
            job.timeZoneId(),
            job.statsTrackers());
    TaskContext task = TaskContext.get();
    WriterCommitMessage result =
        FileFormatWriter$.MODULE$.executeTask(
            keysOnly,
            tracker,
            task.stageId(),
            task.partitionId(),
            (int) task.taskAttemptId() & Integer.MAX_VALUE,
            committer,
            router,
            Option.empty());
    return Scala.<WriterCommitMessage>seq(List.of(result)).iterator();
  }

  private static int[] positions(List<Attribute> columns, Predicate<Attribute> wanted) {
    return IntStream.range(0, columns.size()).filter(i -> wanted.test(columns.get(i))).toArray();
  }

  /** Made in the task, and never serialized. */
  @SuppressWarnings("serial")
  private static final class Writers extends OutputWriterFactory {
    private final WriteJobDescription job;
    private final RowRouter router;
    private @Nullable FileLayout layout;

    Writers(WriteJobDescription job, RowRouter router) {
      this.job = job;
      this.router = router;
    }

    @Override
    public String getFileExtension(TaskAttemptContext context) {
      return job.outputWriterFactory().getFileExtension(context);
    }

    @Override
    public OutputWriter newInstance(String path, StructType keys, TaskAttemptContext context) {
      if (layout == null) {
        List<DataType> types = ValueTypes.dataTypes(Scala.list(job.dataColumns()));
        layout = new FileLayout(context, types);
      }
      return router.writerTo(path, new ParquetBatchWriter(path, layout));
    }
  }
}
