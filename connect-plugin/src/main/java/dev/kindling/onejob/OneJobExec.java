package dev.kindling.onejob;

import dev.kindling.bridge.RowWriter;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.KindlingPlan;
import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.plan.WholeQuery;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.types.DataType;
import org.json4s.JValue;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A query that runs as one job if its rows are collected, or sent to a Connect client. Whoever else
 * asks for an RDD gets that of the query's ordinary plan, and so does a query that proves too
 * large. That plan is this node's child from then on.
 */
public final class OneJobExec extends SparkPlan implements KindlingPlan, WholeQuery {
  private static final long serialVersionUID = 1;

  private static final String CONNECT_ENCODER =
      "org.apache.spark.sql.connect.execution.SparkConnectPlanExecution.processAsArrowBatches";

  /**
   * The two ways to run the query.
   *
   * @param from the position of the first row that the attempt is to give. The ordinary plan has
   *     its own limit and offset.
   * @param to the position after the last
   */
  record Ways(Attempt attempt, long from, long to, SparkPlan ordinary) {}

  private final transient SQLMetric outputRows =
      SQLMetrics.createMetric(sparkContext(), "number of output rows");
  private final transient SparkPlan plan;
  private final transient Ways ways;

  /** Null as long as the one job is the plan. */
  private transient volatile @Nullable String whyOrdinary;

  OneJobExec(SparkPlan plan, Ways ways) {
    this.plan = plan;
    this.ways = ways;
  }

  @Override
  public @Nullable String whyInStages() {
    return whyOrdinary;
  }

  @Override
  public InternalRow[] executeCollect() {
    InternalRow[] rows = inOneJob(ways.to());
    return counted(rows != null ? rows : ways.ordinary().executeCollect());
  }

  @Override
  public InternalRow[] executeTake(int count) {
    InternalRow[] rows = inOneJob(Math.min(ways.to(), ways.from() + count));
    return counted(rows != null ? rows : ways.ordinary().executeTake(count));
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.map(Map.of("numOutputRows", outputRows));
  }

  private InternalRow[] counted(InternalRow[] rows) {
    reportRows(rows.length);
    return rows;
  }

  private void reportRows(long count) {
    outputRows.set(count);
    SQLMetrics.postDriverMetricUpdates(
        sparkContext(),
        sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
        Scala.seq(List.of(outputRows)));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    if (!isForConnectClient()) {
      switchPlan("its rows are read as an RDD");
    }
    Result result = attempt(ways.to());
    if (result == null) {
      return ways.ordinary().execute();
    }
    reportRows(result.rows().size());
    return Tasks.mapPartitions(Tasks.indexes(sparkContext(), 1), result, InternalRow.class);
  }

  /** The server only encodes these rows. A query within its query asks through toRdd. */
  private static boolean isForConnectClient() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                    .takeWhile(name -> !name.startsWith(QueryExecution.class.getName() + "."))
                    .anyMatch(CONNECT_ENCODER::equals));
  }

  private InternalRow @Nullable [] inOneJob(long to) {
    Result result = attempt(to);
    if (result == null) {
      return null;
    }
    List<InternalRow> rows = new ArrayList<>();
    result.rows().foreach(row -> rows.add(row.copy()));
    return rows.toArray(InternalRow[]::new);
  }

  /** Null if the ordinary plan has to give the rows. */
  private @Nullable Result attempt(long to) {
    if (whyOrdinary != null) {
      return null;
    }
    return switch (ways.attempt().run(plan, ways.from(), to)) {
      case Attempt.Finished(List<byte[]> batches) ->
          new Result(
              List.copyOf(batches),
              List.copyOf(ValueTypes.of(Scala.list(plan.output()))),
              List.copyOf(KindlingExec.types(plan)));
      case Attempt.GaveUp(String reason) -> {
        switchPlan(reason);
        yield null;
      }
    };
  }

  /** The rows of a job that has finished. As a function, it gives them in place of a partition. */
  private record Result(List<byte[]> batches, List<ValueType> values, List<DataType> types)
      implements Tasks.PartitionFunction<Object, InternalRow> {
    Iterator<InternalRow> rows() {
      return RowWriter.rows(EncodedBatches.decode(batches, values), types);
    }

    @Override
    public Iterator<InternalRow> apply(Iterator<Object> unused) {
      return rows();
    }
  }

  /** Tells the SQL tab of the other plan. An adaptive one does that itself. */
  private void switchPlan(String reason) {
    if (whyOrdinary != null) {
      return;
    }
    whyOrdinary = reason;
    String id = sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    QueryExecution query = id == null ? null : SQLExecution.getQueryExecution(Long.parseLong(id));
    if (!(ways.ordinary() instanceof AdaptiveSparkPlanExec)
        && query != null
        && query.executedPlan().exists(this::equals)) {
      sparkContext()
          .listenerBus()
          .post(
              new SparkListenerSQLAdaptiveExecutionUpdate(
                  Long.parseLong(id),
                  query.explainString(ExplainMode.fromString(conf().uiExplainMode())),
                  SparkPlanInfo.fromSparkPlan(query.executedPlan())));
    }
  }

  private SparkPlan child() {
    return whyOrdinary == null ? plan : ways.ordinary();
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(child()));
  }

  @Override
  public Seq<Attribute> output() {
    return ways.ordinary().output();
  }

  @Override
  public Partitioning outputPartitioning() {
    return ways.ordinary().outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return ways.ordinary().outputOrdering();
  }

  @Override
  public SparkPlan doCanonicalize() {
    return ways.ordinary().canonicalized();
  }

  @Override
  public String nodeName() {
    return "KindlingOneJob";
  }

  @Override
  public String argString(int maxFields) {
    if (whyOrdinary != null) {
      return "in stages after all: " + whyOrdinary;
    }
    return ((ways.to() == Long.MAX_VALUE ? "" : "limit=" + ways.to())
            + (ways.from() == 0 ? "" : " offset=" + ways.from()))
        .strip();
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    String why = whyOrdinary;
    OneJobExec copy =
        why == null
            ? new OneJobExec(children.head(), ways)
            : new OneJobExec(
                plan, new Ways(ways.attempt(), ways.from(), ways.to(), children.head()));
    copy.whyOrdinary = why;
    return copy;
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return child();
  }

  @Override
  public SparkPlan makeCopy(Object[] arguments) {
    SparkPlan copy =
        withNewChildrenInternal(Scala.seq(List.of((SparkPlan) arguments[0])).toIndexedSeq());
    copy.copyTagsFrom(this);
    return copy;
  }

  /** Scala cannot find the names of a Java constructor's parameters. */
  @Override
  public scala.collection.immutable.List<Tuple2<String, JValue>> jsonFields() {
    return scala.collection.immutable.List$.MODULE$.empty();
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof OneJobExec;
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
}
