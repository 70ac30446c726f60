package dev.kindling.driver;

import dev.kindling.plan.DriverSide;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;
import scala.Function2;
import scala.collection.Iterator;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Collects an ungrouped aggregate's partial buffers and merges them on the driver. */
public final class DriverAggregate extends SparkPlan implements DriverSide {
  private static final long serialVersionUID = 1;
  private static final String OUTPUT_ROWS = "numOutputRows";

  /** The operator that Spark would run after a shuffle. It is never executed. */
  private final HashAggregateExec merge;

  /** Kept as Spark keeps a shuffle's output: a second action on the plan reads no table. */
  private transient @Nullable List<InternalRow> buffers;

  private transient scala.collection.immutable.@Nullable Map<String, SQLMetric> metrics;

  /** Public for Catalyst's reflection. */
  public DriverAggregate(HashAggregateExec merge, SparkPlan partial) {
    this.merge = merge.withNewChildInternal(partial);
  }

  @Override
  public InternalRow[] executeCollect() {
    InternalRow result = Merge.of(merge, buffers());
    longMetric(OUTPUT_ROWS).set(1L);
    SQLMetrics.postDriverMetricUpdates(
        sparkContext(),
        sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
        metrics().values().toSeq());
    return new InternalRow[] {result};
  }

  @Override
  public synchronized scala.collection.immutable.Map<String, SQLMetric> metrics() {
    if (metrics == null) {
      metrics =
          Scala.map(
              Map.of(
                  OUTPUT_ROWS, SQLMetrics.createMetric(sparkContext(), "number of output rows")));
    }
    return metrics;
  }

  @Override
  public InternalRow[] executeTake(int rows) {
    return rows == 0 ? new InternalRow[0] : executeCollect();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return sparkContext()
        .parallelize(Scala.seq(List.of(executeCollect())), 1, Scala.tag(InternalRow.class));
  }

  private List<InternalRow> buffers() {
    // No lock is held during the job: a thread that waited for one could not be cancelled.
    List<InternalRow> known = buffers;
    if (known == null) {
      known = List.copyOf(collect(merge.child()));
      buffers = known;
    }
    return known;
  }

  /** In the order of the partitions, which is how a shuffle reads local blocks. */
  private List<InternalRow> collect(SparkPlan partial) {
    int width = partial.output().size();
    List<InternalRow> rows = new ArrayList<>();
    Object results =
        sparkContext().runJob(partial.execute(), new Bytes(), Scala.tag(byte[][].class));
    for (byte[][] partition : (byte[][][]) results) {
      for (byte[] bytes : partition) {
        UnsafeRow row = new UnsafeRow(width);
        row.pointTo(bytes, bytes.length);
        rows.add(row);
      }
    }
    return rows;
  }

  /** A class, since for a lambda Spark's closure cleaner parses a class file in every job. */
  private record Bytes()
      implements Function2<TaskContext, Iterator<InternalRow>, byte[][]>, Serializable {
    @Override
    public byte[][] apply(TaskContext task, Iterator<InternalRow> rows) {
      List<byte[]> copies = new ArrayList<>();
      while (rows.hasNext()) {
        copies.add(((UnsafeRow) rows.next()).copy().getBytes());
      }
      return copies.toArray(byte[][]::new);
    }
  }

  @Override
  public Seq<SparkPlan> children() {
    return merge.children();
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new DriverAggregate(merge, children.head());
  }

  @Override
  public String nodeName() {
    return "KindlingDriverAggregate";
  }

  @Override
  public Seq<Attribute> output() {
    return merge.output();
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public Partitioning outputPartitioning() {
    return SinglePartition$.MODULE$;
  }

  @Override
  public SparkPlan doCanonicalize() {
    return merge.canonicalized();
  }

  @Override
  public String simpleString(int maxFields) {
    return merge.simpleString(maxFields).replaceFirst(merge.nodeName(), nodeName());
  }

  @Override
  public String verboseStringWithOperatorId() {
    return merge
        .verboseStringWithOperatorId()
        .replace(merge.formattedNodeName(), formattedNodeName());
  }

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public Object productElement(int index) {
    return index == 0 ? merge : merge.child();
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof DriverAggregate;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DriverAggregate aggregate && merge.equals(aggregate.merge);
  }

  @Override
  public int hashCode() {
    return merge.hashCode();
  }
}
