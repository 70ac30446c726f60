package dev.kindling.status;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.kindling.kernels.Warnings;
import dev.kindling.plan.PlanReport;
import dev.kindling.spark.Mode;
import dev.kindling.spark.Settings;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.ExecutedCommandExec;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.text.TextFileFormat;
import org.apache.spark.sql.execution.datasources.v2.V2CommandExec;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.apache.spark.util.Utils;

/** Keeps each session's recent queries, for {@code kindling_queries()}. */
public final class QueryLog extends SparkListener {
  /**
   * A query that has succeeded. It holds no part of its plan.
   *
   * @param off whether its session had Kindling off
   * @param costs its root reasons, the costliest first
   * @param shapes the hashes of those that it ran
   */
  public record Query(
      long executionId,
      String description,
      boolean off,
      int operators,
      int operatorsOnKindling,
      List<String> reasons,
      List<Cost> costs,
      List<String> shapes,
      long millis) {}

  /** A root reason, and the task time of the stages in which it applied. */
  public record Cost(String reason, long taskMillis) {}

  private record Running(String description, boolean off, StageTimes stages) {}

  /** Spark drops events when a listener's queue is full, so not every start has an end. */
  private static final int MAX_RUNNING = 10_000;

  private static final int LONGEST_TEXT = 300;

  private static final int MAX_QUERIES = 200;
  private static final int MAX_REASONS = 50;
  private static final long WAIT_MILLIS = 3000;

  /** Newest first. */
  private static final Map<SparkSession, Deque<Query>> BY_SESSION = new WeakHashMap<>();

  private volatile Consumer<Query> observer = _ -> {};

  private final Map<Long, Running> running = bounded();
  private final Map<Integer, StageTimes> ownerOfStage = bounded();
  private final String serverMode;

  private QueryLog(String serverMode) {
    this.serverMode = serverMode;
  }

  private static <K, V> Map<K, V> bounded() {
    return Caffeine.newBuilder()
        .maximumSize(MAX_RUNNING)
        .executor(Runnable::run)
        .<K, V>build()
        .asMap();
  }

  public static QueryLog start(SparkContext spark) {
    QueryLog log = new QueryLog(spark.conf().get(Settings.MODE, ""));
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
  public void onStageSubmitted(SparkListenerStageSubmitted event) {
    Properties properties = event.properties();
    String id = properties == null ? null : properties.getProperty(SQLExecution.EXECUTION_ID_KEY());
    Running query = id == null ? null : running.get(Long.valueOf(id));
    if (query != null) {
      ownerOfStage.put(event.stageInfo().stageId(), query.stages());
    }
  }

  @Override
  public void onStageCompleted(SparkListenerStageCompleted event) {
    StageTimes stages = ownerOfStage.remove(event.stageInfo().stageId());
    if (stages != null) {
      stages.add(event.stageInfo());
    }
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionStart start) {
      String mode = start.modifiedConfigs().getOrElse(Settings.MODE, () -> serverMode);
      boolean off = mode.strip().equalsIgnoreCase(Mode.OFF.name());
      running.put(start.executionId(), new Running(start.description(), off, new StageTimes()));
    }
    Running query =
        event instanceof SparkListenerSQLExecutionEnd end
            ? running.remove(end.executionId())
            : null;
    if (event instanceof SparkListenerSQLExecutionEnd end
        && query != null
        && end.qe() != null
        && end.executionFailure().isEmpty()) {
      try {
        record(query, end);
      } catch (LinkageError | StackOverflowError e) {
        // Spark logs a listener's exceptions, but for these it stops the whole application.
        Warnings.once("Kindling leaves out a query whose plan it could not read", e);
      }
    }
  }

  private void record(Running started, SparkListenerSQLExecutionEnd end) {
    SparkPlan plan = end.qe().executedPlan();
    if (runsNoJob(plan)
        || end.qe().analyzed().exists(node -> node instanceof StatusRelation || isProbe(node))) {
      return;
    }
    PlanReport report = PlanReport.of(plan);
    Query query =
        new Query(
            end.executionId(),
            describe(end.qe(), started.description()),
            started.off(),
            report.operators(),
            report.operatorsOnKindling(),
            report.reasons().stream().limit(MAX_REASONS).toList(),
            started.off() ? List.of() : costs(report, started.stages()),
            report.entries().stream()
                .map(PlanReport.Entry::hash)
                .filter(Objects::nonNull)
                .distinct()
                .toList(),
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

  private static List<Cost> costs(PlanReport report, StageTimes stages) {
    return RootReasons.of(report.reasons()).stream()
        .limit(MAX_REASONS)
        .map(reason -> new Cost(shorten(reason), stages.taskMillis(report.operatorsWith(reason))))
        .sorted(Comparator.comparingLong(Cost::taskMillis).reversed())
        .toList();
  }

  /**
   * Spark Connect describes a query by the start of its request, which is all ids. A command's text
   * is not shown: its options may hold a password.
   */
  private static String describe(QueryExecution query, String description) {
    String text = description;
    if (!(query.analyzed() instanceof Command) && query.logical().origin().sqlText().isDefined()) {
      var secrets = query.sparkSession().sessionState().conf().stringRedactionPattern();
      text = Utils.redact(secrets, query.logical().origin().sqlText().get());
    } else if (description.startsWith("Spark Connect - ")) {
      text = query.analyzed() instanceof Command ? query.analyzed().nodeName() : "DataFrame";
    }
    return shorten(text);
  }

  private static String shorten(String text) {
    return StringUtils.abbreviate(text, LONGEST_TEXT);
  }

  /**
   * Whether this is Spark's own reading of a CSV, JSON or XML file as text, to infer its schema.
   * Only Spark sets that option, for paths that it has listed already.
   */
  private static boolean isProbe(LogicalPlan node) {
    return node instanceof LogicalRelation table
        && !table.isStreaming()
        && table.relation() instanceof HadoopFsRelation files
        && files.fileFormat() instanceof TextFileFormat
        && files.options().contains(DataSource.GLOB_PATHS_KEY());
  }

  /** A command's own queries, such as the one that fills a cache, are executions of their own. */
  private static boolean runsNoJob(SparkPlan plan) {
    return plan instanceof LocalTableScanExec
        || plan instanceof CommandResultExec
        || plan instanceof ExecutedCommandExec
        || (plan instanceof V2CommandExec && plan.children().isEmpty());
  }
}
