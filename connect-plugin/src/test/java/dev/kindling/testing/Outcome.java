package dev.kindling.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.fail;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.QueryContext;
import org.apache.spark.QueryContextType;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;

/** What a query gave: its schema and its rows, or its error. */
public final class Outcome implements Serializable {
  private static final long serialVersionUID = 1;

  private final StructType schema;
  private final List<UnsafeRow> produced;
  private final String error;
  private final String context;
  private final boolean ordered;
  private final boolean rounded;

  /** Null if the query is invalid, or ran in another JVM. */
  private final transient Dataset<Row> frame;

  private Outcome(Dataset<Row> frame, List<UnsafeRow> produced) {
    this.frame = frame;
    this.schema = frame.schema();
    this.produced = produced;
    this.error = null;
    this.context = "";
    this.ordered = RowOrder.isFixed(frame);
    this.rounded = RowOrder.sumsFloatsInFreeOrder(frame);
  }

  private Outcome(Dataset<Row> frame, Exception raised) {
    this.frame = frame;
    this.schema = null;
    this.produced = List.of();
    this.error = condition(raised);
    this.context = context(raised);
    this.ordered = false;
    this.rounded = false;
  }

  /** Runs a query. Rows are read in Spark's own form, so that any date and any double is exact. */
  public static Outcome of(Supplier<org.apache.spark.sql.Dataset<Row>> query) {
    Dataset<Row> frame = null;
    List<UnsafeRow> rows;
    try {
      frame = (Dataset<Row>) query.get();
      rows = collect(frame);
    } catch (Exception e) { // Scala throws checked exceptions unannounced.
      return new Outcome(frame, e);
    }
    return new Outcome(frame, rows);
  }

  public static Outcome of(SparkSession session, String sql) {
    SparkSession.setActiveSession(session);
    return of(() -> session.sql(sql));
  }

  /** Null after an error. */
  public StructType schema() {
    return schema;
  }

  /** In the order of the query's {@code ORDER BY}, or else in that of their bytes. */
  public List<UnsafeRow> rows() {
    return ordered
        ? produced
        : produced.stream()
            .sorted(Comparator.comparing(UnsafeRow::getBytes, Arrays::compare))
            .toList();
  }

  /** The error's condition, or null. */
  public String error() {
    return error;
  }

  /** Whether the query got past Spark's analyzer, in this JVM. */
  public boolean isValid() {
    return frame != null;
  }

  /** The plan that ran. */
  public SparkPlan plan() {
    return frame.queryExecution().executedPlan();
  }

  /** For {@link PlanInvariants}: this run's plan, and after that the plans of new runs. */
  public Supplier<SparkPlan> planThen(Supplier<Outcome> rerun) {
    Iterator<Outcome> runs = Stream.iterate(this, _ -> rerun.get()).iterator();
    return () -> runs.next().plan();
  }

  /** Fails with the first difference alone: a whole table would drown it. */
  public void assertSameAs(Outcome expected, String what) {
    differenceFrom(expected).ifPresent(difference -> fail("%s: %s", what, difference));
  }

  /** For an order that programs lean on though SQL leaves it open: ties may not move either. */
  public void assertSameInOrderAs(Outcome expected, String what) {
    assertSameAs(expected, what);
    expected
        .comparison()
        .inOrder(produced, expected.produced)
        .ifPresent(difference -> fail("%s: %s", what, difference));
  }

  /**
   * How this differs from the oracle's outcome, if it does. Errors must have the same condition and
   * point at the same part of the query. Rows must come in the order that the query fixes. Those
   * that tie may come in any order, and a limit may keep any of them.
   */
  public Optional<String> differenceFrom(Outcome expected) {
    if (!Objects.equals(error, expected.error) || !context.equals(expected.context)) {
      return Optional.of("expected " + expected + ", but got " + this);
    }
    if (!Objects.equals(schema, expected.schema)) {
      return Optional.of("expected " + expected.schema + ", but got " + schema);
    }
    if (produced.equals(expected.produced) || (!expected.ordered && equals(expected))) {
      return Optional.empty();
    }
    RowComparison comparison = expected.comparison();
    Optional<String> difference =
        expected.ordered
            ? comparison.inOrder(produced, expected.produced)
            : comparison.inAnyOrder(produced, expected.produced);
    return difference.filter(
        _ ->
            produced.size() != expected.produced.size()
                || expected.frame == null
                || !RowOrder.allows(expected.frame, produced, comparison));
  }

  public static String condition(Throwable error) {
    List<Throwable> chain = chain(error);
    return innermost(chain)
        .map(SparkThrowable::getCondition)
        .orElseGet(() -> chain.getLast().toString());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Outcome that
        && Objects.equals(schema, that.schema)
        && Objects.equals(error, that.error)
        && context.equals(that.context)
        && rows().equals(that.rows());
  }

  @Override
  public int hashCode() {
    return Objects.hash(schema, error, context, produced.size());
  }

  @Override
  public String toString() {
    return error == null ? produced.size() + " rows" : error + context;
  }

  static List<UnsafeRow> collect(Dataset<Row> frame) {
    return SQLExecution.withSQLConfPropagated(
        frame.sparkSession(),
        () ->
            Stream.of(frame.queryExecution().executedPlan().executeCollect())
                .map(UnsafeRow.class::cast)
                .toList());
  }

  private RowComparison comparison() {
    return new RowComparison(schema, rounded);
  }

  private static String context(Throwable error) {
    return innermost(chain(error)).stream()
        .flatMap(spark -> Stream.of(spark.getQueryContext()))
        .map(Outcome::place)
        .collect(joining());
  }

  /** A DataFrame's call site is left out, since a test may build its two queries on two lines. */
  private static String place(QueryContext context) {
    return context.contextType() == QueryContextType.SQL
        ? " in '%s' at %d".formatted(context.fragment(), context.startIndex())
        : " in '%s'".formatted(context.fragment());
  }

  private static List<Throwable> chain(Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause).toList();
  }

  private static Optional<SparkThrowable> innermost(List<Throwable> chain) {
    return chain.reversed().stream()
        .filter(cause -> cause instanceof SparkThrowable spark && spark.getCondition() != null)
        .map(SparkThrowable.class::cast)
        .findFirst();
  }
}
