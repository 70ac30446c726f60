package dev.kindling.operator.write;

import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.KindlingPlan;
import dev.kindling.exec.Tasks;
import dev.kindling.exec.Transitions;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.spark.Scala;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.apache.spark.internal.io.SparkHadoopWriterUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.BasicWriteJobStatsTracker;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExecBase;
import org.apache.spark.sql.execution.datasources.WriteFilesSpec;
import org.apache.spark.sql.execution.datasources.WriteJobDescription;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.json4s.JValue;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Stands for {@link WriteFilesExec}, over a child that gives columns. */
final class KindlingWriteFiles extends SparkPlan implements WriteFilesExecBase, KindlingPlan {
  private static final long serialVersionUID = 1;
  private static final String ROWS = "numOutputRows";

  private final transient WriteFilesExec spark;
  private final SparkPlan child;
  private transient scala.collection.immutable.@Nullable Map<String, SQLMetric> metrics;

  KindlingWriteFiles(WriteFilesExec spark, SparkPlan child) {
    this.spark = spark;
    this.child = child;
  }

  @Override
  public RDD<WriterCommitMessage> doExecuteWrite(WriteFilesSpec spec) {
    WriteJobDescription job = spec.description();
    // Another caller than Spark's own command may bring other options, or a tracker that reads
    // rows.
    if (WriterOptions.whyNotCovered(job.serializableHadoopConf().value()).isPresent()
        || job.statsTrackers().exists(each -> each.getClass() != BasicWriteJobStatsTracker.class)) {
      return spark.withNewChildInternal(Transitions.toRows(child)).executeWrite(spec);
    }
    RDD<Batch> batches = KindlingExec.counted(KindlingExec.batches(child), longMetric(ROWS));
    if (batches.getNumPartitions() == 0) {
      // An empty result still leaves a file, which holds its schema.
      batches = Tasks.mapPartitions(Tasks.indexes(sparkContext(), 1), new NoBatches(), Batch.class);
    }
    String tracker = SparkHadoopWriterUtils.createJobTrackerID(Date.from(Instant.now()));
    return Tasks.mapPartitions(
        batches, new WriteTask(job, spec.committer(), tracker), WriterCommitMessage.class);
  }

  @Override
  public synchronized scala.collection.immutable.Map<String, SQLMetric> metrics() {
    if (metrics == null) {
      metrics =
          Scala.map(
              Map.of(ROWS, SQLMetrics.createMetric(sparkContext(), "number of rows encoded")));
    }
    return metrics;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return spark.doExecute();
  }

  @Override
  public Seq<Attribute> output() {
    return Scala.seq(List.of());
  }

  @Override
  public SparkPlan child() {
    return child;
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new KindlingWriteFiles(spark, newChild);
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> newChildren) {
    return withNewChildInternal(newChildren.head());
  }

  @Override
  public SparkPlan doCanonicalize() {
    return spark.withNewChildInternal(child).canonicalized();
  }

  /** Scala cannot find the names of a Java constructor's parameters. */
  @Override
  public scala.collection.immutable.List<Tuple2<String, JValue>> jsonFields() {
    return scala.collection.immutable.List$.MODULE$.empty();
  }

  @Override
  public int productArity() {
    return 0;
  }

  @Override
  public Object productElement(int index) {
    throw new IndexOutOfBoundsException(index);
  }

  @Override
  public boolean canEqual(@Nullable Object other) {
    return other instanceof KindlingWriteFiles;
  }

  private record NoBatches() implements Tasks.PartitionFunction<Object, Batch> {
    @Override
    public Iterator<Batch> apply(Iterator<Object> index) {
      return Tasks.iterator(() -> null);
    }
  }
}
