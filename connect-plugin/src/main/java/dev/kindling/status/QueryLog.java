package dev.kindling.status;

import dev.kindling.kernels.Warnings;
import dev.kindling.plan.PlanReport;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.ExecutedCommandExec;
import org.apache.spark.sql.execution.datasources.v2.V2CommandExec;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;

/** Keeps each session's recent queries, for {@code kindling_queries()}. */
public final class QueryLog extends SparkListener {
  /** A query that has succeeded. It holds no part of its plan. */
  public record Query(
      long executionId,
      int operators,
      int operatorsOnKindling,
      List<String> reasons,
      long millis) {}

  private static final int MAX_QUERIES = 200;
  private static final int MAX_REASONS = 50;
  private static final long WAIT_MILLIS = 3000;

  /** Newest first. */
  private static final Map<SparkSession, Deque<Query>> BY_SESSION = new WeakHashMap<>();

  private volatile Consumer<Query> observer = _ -> {};

  private QueryLog() {}

  public static QueryLog start(SparkContext spark) {
    QueryLog log = new QueryLog();
    // In a queue of its own, so that a huge plan holds up none of Spark's listeners.
    spark.listenerBus().addToQueue(log, "kindling");
    return log;
  }

  /** The observer is told of every session's queries. */
  public void observe(Consumer<Query> observer) {
    this.observer = observer;
  }

  /**
   * Newest first. Spark tells its listeners of a query's end after its client, so this waits for
   * them.
   */
  static List<Query> of(SparkSession session) {
    try {
      session.sparkContext().listenerBus().waitUntilEmpty(WAIT_MILLIS);
    } catch (TimeoutException _) {
      // On a busy server, the queries that have been heard of are the answer.
    }
    synchronized (BY_SESSION) {
      return List.copyOf(BY_SESSION.getOrDefault(session, new ArrayDeque<>()));
    }
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionEnd end
        && end.qe() != null
        && end.executionFailure().isEmpty()) {
      try {
        record(end);
      } catch (LinkageError | StackOverflowError e) {
        // Spark logs a listener's exceptions, but for these it stops the whole application.
        Warnings.once("Kindling leaves out a query whose plan it could not read", e);
      }
    }
  }

  private void record(SparkListenerSQLExecutionEnd end) {
    SparkPlan plan = end.qe().executedPlan();
    if (runsNoJob(plan) || end.qe().analyzed().exists(StatusRelation.class::isInstance)) {
      return;
    }
    PlanReport report = PlanReport.of(plan);
    Query query =
        new Query(
            end.executionId(),
            report.operators(),
            report.operatorsOnKindling(),
            report.reasons().stream().limit(MAX_REASONS).toList(),
            TimeUnit.NANOSECONDS.toMillis(end.duration()));
    synchronized (BY_SESSION) {
      Deque<Query> queries =
          BY_SESSION.computeIfAbsent(end.qe().sparkSession(), _ -> new ArrayDeque<>());
      queries.addFirst(query);
      if (queries.size() > MAX_QUERIES) {
        queries.removeLast();
      }
    }
    observer.accept(query);
  }

  /** A command's own queries, such as the one that fills a cache, are executions of their own. */
  private static boolean runsNoJob(SparkPlan plan) {
    return plan instanceof LocalTableScanExec
        || plan instanceof CommandResultExec
        || plan instanceof ExecutedCommandExec
        || (plan instanceof V2CommandExec && plan.children().isEmpty());
  }
}
