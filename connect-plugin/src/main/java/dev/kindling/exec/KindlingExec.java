package dev.kindling.exec;

import dev.kindling.bridge.ColumnarBatches;
import dev.kindling.bridge.RowWriter;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.bridge.VectorAdapter;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.expression.BoundProcessor;
import dev.kindling.expression.ProcessorMetrics;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.json4s.JValue;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * The plan node of an {@link Operator}. Catalyst sees only its children and its subqueries: a rule
 * that rewrote its other expressions would leave their shapes behind.
 */
public final class KindlingExec extends SparkPlan implements KindlingPlan {
  private static final long serialVersionUID = 1;
  private static final String OUTPUT_ROWS = "numOutputRows";

  // Generated code takes some of Spark's operators to the executors, with all that is below them.
  private final transient Operator operator;
  private final transient SparkPlan spark;
  private final transient Seq<Expression> subqueries;
  private final Seq<SparkPlan> children;
  private final Seq<Attribute> output;
  private final String name;
  private final boolean columnar;
  private transient scala.collection.immutable.@Nullable Map<String, SQLMetric> metrics;
  private transient @Nullable ProcessorMetrics processorMetrics;

  public KindlingExec(Operator operator, List<SparkPlan> children) {
    this(
        operator,
        Scala.seq(
            operator.processors().stream().flatMap(each -> each.subqueries().stream()).toList()),
        children);
  }

  private KindlingExec(Operator operator, Seq<Expression> subqueries, List<SparkPlan> children) {
    this.operator = operator;
    this.subqueries = subqueries;
    this.children = Scala.seq(children);
    spark = operator.asSpark(children);
    output = spark.output();
    name = operator.name();
    columnar = !(operator instanceof Transitions.ToRows);
  }

  /** Executes any plan that gives columns. */
  public static RDD<Batch> batches(SparkPlan plan) {
    return plan instanceof KindlingExec own
        ? own.executeQuery(own::doExecuteBatches)
        : Tasks.mapPartitions(plan.executeColumnar(), new FromSpark(types(plan)), Batch.class);
  }

  /** The same batches, which add their rows to a metric as they pass. */
  public static RDD<Batch> counted(RDD<Batch> batches, SQLMetric rows) {
    return Tasks.map(batches, new Counted(rows));
  }

  /** The types of a plan's columns. */
  public static List<DataType> types(SparkPlan plan) {
    return ValueTypes.dataTypes(Scala.list(plan.output()));
  }

  public Operator operator() {
    return operator;
  }

  /** Spark's operators for the same work, over the same children. */
  public SparkPlan asSpark() {
    return spark;
  }

  @Override
  public List<BatchProcessor> processors() {
    return operator.processors();
  }

  synchronized BoundProcessor bind(BatchProcessor processor) {
    var _ = metrics();
    return processor.bind(Scala.list(subqueries), processor.computes() ? processorMetrics : null);
  }

  private RDD<Batch> doExecuteBatches() {
    return counted(operator.execute(new Execution(this)), longMetric(OUTPUT_ROWS));
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return Tasks.mapPartitions(doExecuteBatches(), new ToSpark(types(this)), ColumnarBatch.class);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return new RowsRdd(doExecuteBatches(), types(this));
  }

  @Override
  public InternalRow[] executeCollect() {
    if (operator instanceof Transitions.ToRows
        && children.head() instanceof KindlingExec below
        && below.operator instanceof CollectingOperator) {
      return counted(below.executeCollect());
    }
    if (!(operator instanceof CollectingOperator collecting)) {
      return super.executeCollect();
    }
    BatchIterator batches = executeQuery(() -> collecting.collect(new Execution(this)));
    List<InternalRow> rows = new ArrayList<>();
    RowWriter.rows(batches, types(this)).foreach(row -> rows.add(row.copy()));
    return counted(rows.toArray(InternalRow[]::new));
  }

  /** No task has reported these rows. */
  private InternalRow[] counted(InternalRow[] rows) {
    SQLMetric count = longMetric(OUTPUT_ROWS);
    count.add(rows.length);
    SQLMetrics.postDriverMetricUpdates(
        sparkContext(),
        sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
        Scala.seq(List.of(count)));
    return rows;
  }

  @Override
  public boolean supportsColumnar() {
    return columnar;
  }

  /** With the exact class, the code that reads rows back makes no virtual call. */
  @Override
  public Option<Seq<String>> vectorTypes() {
    return Option.apply(
        Scala.seq(Collections.nCopies(output.size(), VectorAdapter.class.getName())));
  }

  @Override
  public synchronized scala.collection.immutable.Map<String, SQLMetric> metrics() {
    if (metrics == null) {
      Map<String, SQLMetric> all = new HashMap<>(operator.metrics(sparkContext()));
      all.put(OUTPUT_ROWS, SQLMetrics.createMetric(sparkContext(), "number of output rows"));
      if (processors().stream().anyMatch(BatchProcessor::computes)) {
        processorMetrics = ProcessorMetrics.create(sparkContext());
        all.putAll(processorMetrics.byName());
      }
      metrics = Scala.map(all);
    }
    return metrics;
  }

  @Override
  public String nodeName() {
    return name;
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public Seq<SparkPlan> children() {
    return children;
  }

  @Override
  public Partitioning outputPartitioning() {
    return spark.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return operator.keepsOrder() ? spark.outputOrdering() : Scala.seq(List.of());
  }

  @Override
  public SparkPlan doCanonicalize() {
    return spark.canonicalized();
  }

  @Override
  public String argString(int maxFields) {
    if (spark == null) {
      return "";
    }
    List<String> parts = new ArrayList<>();
    processors().stream()
        .map(BatchProcessor::hash)
        .filter(Objects::nonNull)
        .forEach(hash -> parts.add("shape=" + hash));
    parts.add(spark.simpleString(maxFields).replace(spark.nodeName(), "").strip());
    if (!(spark instanceof FilterExec)) {
      spark.children().foreach(below -> addFilters(below, parts));
    }
    return String.join(", ", parts);
  }

  /** Adds the conditions of the filters that the operator has taken in. */
  private boolean addFilters(SparkPlan below, List<String> parts) {
    if (below instanceof FilterExec filter) {
      return parts.add("where " + filter.condition());
    }
    return below instanceof ProjectExec project
        && columnarInput()
        && addFilters(project.child(), parts);
  }

  private boolean columnarInput() {
    return !(operator instanceof Transitions.FromRows);
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> newChildren) {
    return new KindlingExec(operator, subqueries, List.copyOf(Scala.list(newChildren)));
  }

  /** Catalyst calls this when it has rewritten a subquery, to reuse another. */
  @Override
  @SuppressWarnings("unchecked")
  public SparkPlan makeCopy(Object[] arguments) {
    SparkPlan copy =
        new KindlingExec(operator, (Seq<Expression>) arguments[0], Scala.list(children));
    copy.copyTagsFrom(this);
    return copy;
  }

  /** Scala cannot find the names of a Java constructor's parameters. */
  @Override
  public scala.collection.immutable.List<Tuple2<String, JValue>> jsonFields() {
    return scala.collection.immutable.List$.MODULE$.empty();
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return subqueries == null ? Scala.seq(List.of()) : subqueries;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof KindlingExec;
  }

  /** Plans are compared by their canonical forms, which are Spark's. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  private record Counted(SQLMetric rows) implements Tasks.Stage {
    @Override
    public BatchIterator open(BatchIterator output) {
      BatchIterator input = Budget.metered(output);
      return () -> {
        Batch batch = input.next();
        if (batch != null) {
          rows.add(batch.size());
        }
        return batch;
      };
    }
  }

  private record FromSpark(List<DataType> types)
      implements Tasks.PartitionFunction<ColumnarBatch, Batch> {
    @Override
    public Iterator<Batch> apply(Iterator<ColumnarBatch> input) {
      return Tasks.iterator(Budget.metered(ColumnarBatches.toBatches(input, types)));
    }
  }

  private record ToSpark(List<DataType> types)
      implements Tasks.PartitionFunction<Batch, ColumnarBatch> {
    @Override
    public Iterator<ColumnarBatch> apply(Iterator<Batch> input) {
      return ColumnarBatches.toSpark(Tasks.batches(input), types);
    }
  }
}
