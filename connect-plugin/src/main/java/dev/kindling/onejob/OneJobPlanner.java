package dev.kindling.onejob;

import dev.kindling.exec.Budget;
import dev.kindling.exec.KindlingExec;
import dev.kindling.expression.OnKernel;
import dev.kindling.kernels.Warnings;
import dev.kindling.plan.QueryPlanner;
import dev.kindling.spark.Mode;
import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.CollapseCodegenStages;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SubqueryExec;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link OneJobExec} at the root of a query that can do without its exchanges. The query is
 * planned with them first, so its operators evaluate and order their rows just as they would have.
 */
public final class OneJobPlanner {
  /** An estimate may be this many times too low before the task gives up. */
  private static final int ROWS_LEEWAY = 4;

  /** How many times the limit a result may have, at worst, and still be collected as rows. */
  private static final int RESULT_LEEWAY = 10;

  /** A JVM that has just started needs a second for a query that later takes milliseconds. */
  private static final Duration MOST_CPU = Duration.ofSeconds(2);

  private static final long MOST_BYTES = Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 64);

  /** A task's result is a few kB with its metrics, so this has room for 50,000 partitions. */
  private static final long MIN_RESULT_LIMIT = 256L << 20;

  private final QueryPlanner planner;
  private final UnaryOperator<SparkPlan> lastRules;

  /** {@code lastRules} are those that follow the planner. */
  public OneJobPlanner(QueryPlanner planner, UnaryOperator<SparkPlan> lastRules) {
    this.planner = planner;
    this.lastRules = lastRules;
  }

  /** For what Spark gives to a columnar rule. Null if it is to be planned as usual. */
  public @Nullable SparkPlan plan(SparkPlan root) {
    SparkPlan query = planRoot(root);
    if (query == null
        || !fitsDriver(root instanceof AdaptiveSparkPlanExec plan ? plan.initialPlan() : root)) {
      return query;
    }
    SparkPlan result = new CollectedResult(query);
    result.copyTagsFrom(query);
    return result;
  }

  /** Whether the rows may be collected even if the query gives up, which does not bound them. */
  private static boolean fitsDriver(SparkPlan spark) {
    return ResultSize.mostRows(spark)
        <= (double) RESULT_LEEWAY * Settings.oneJobMaxRows(SQLConf.get());
  }

  private @Nullable SparkPlan planRoot(SparkPlan root) {
    if (!(root instanceof AdaptiveSparkPlanExec || root instanceof TakeOrderedAndProjectExec)
        || !isWanted(SQLConf.get())
        || root.logicalLink().exists(LogicalPlan::isStreaming)) {
      return null;
    }
    try {
      if (root instanceof AdaptiveSparkPlanExec adaptive) {
        return isWholeQuery(adaptive) ? plan(adaptive.initialPlan(), () -> adaptive) : null;
      }
      // Spark does not run this adaptively, since its shuffle is within the operator.
      return root.containsPattern(TreePattern.PLAN_EXPRESSION())
          ? null
          : plan(root, () -> asUsual(root));
    } catch (RuntimeException | LinkageError e) {
      // The usual planning throws again, if the fault is the query's.
      if (Settings.mode(SQLConf.get()) != Mode.REQUIRE && !root.exists(OnKernel::isIn)) {
        Warnings.once("Kindling could not plan a query as one job; it runs in stages", e);
      }
      return null;
    }
  }

  /** Spark turns off automatic bucketed scans to plan a query that it caches, and only then. */
  private static boolean isWanted(SQLConf conf) {
    return Settings.mode(conf) != Mode.OFF
        && Settings.oneJobMaxRows(conf) > 0
        && conf.adaptiveExecutionEnabled()
        && conf.autoBucketedScanEnabled();
  }

  /** Partition pruning prepares plans of its own, and asserts that they are adaptive. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isWholeQuery(AdaptiveSparkPlanExec plan) {
    QueryExecution query = plan.context().qe();
    LogicalPlan logical = Scala.orNull(plan.inputPlan().logicalLink());
    return query.getClass() == QueryExecution.class
        && logical != null
        && !logical.isStreaming()
        && logical == Scala.orNull(query.sparkPlan().logicalLink());
  }

  private SparkPlan asUsual(SparkPlan root) {
    return new CollapseCodegenStages(new AtomicInteger())
        .apply(lastRules.apply(planner.rewrite(root)));
  }

  private @Nullable SparkPlan plan(SparkPlan spark, Supplier<SparkPlan> ordinary) {
    long maxRows = Settings.oneJobMaxRows(SQLConf.get());
    long rows = InputSize.of(spark);
    boolean small = rows <= maxRows;
    long resultLimit =
        spark.sparkContext().conf().getSizeAsBytes("spark.driver.maxResultSize", "1g");
    if (resultLimit > 0 && resultLimit < MIN_RESULT_LIMIT) {
      return null;
    }
    if (Eligibility.endsOnDriver(spark)) {
      SparkPlan columns = inColumns(planner.planWhole(spark, small));
      SparkPlan plan = columns == null ? null : ExchangeRemoval.onDriver(columns);
      if (plan != null) {
        return root(spark, plan, new OnDriver(), ordinary);
      }
    }
    if (!small
        || !Eligibility.hidesPartitions(spark)
        || !(ResultSize.isGrouped(spark) || fitsDriver(spark))) {
      return null;
    }
    long key = Overruns.keyOf(spark, rows, maxRows);
    SparkPlan whole = Overruns.contains(key) ? null : withSubqueriesInOneJob(spark);
    SparkPlan columns = whole == null ? null : inColumns(planner.planWhole(whole, true));
    SparkPlan plan = columns == null ? null : ExchangeRemoval.inOneTask(columns);
    var limits = new Budget.Limits(ROWS_LEEWAY * maxRows, MOST_BYTES, MOST_CPU);
    return plan == null ? null : root(spark, plan, new InOneTask(limits, key), ordinary);
  }

  private SparkPlan root(
      SparkPlan spark, SparkPlan plan, Attempt attempt, Supplier<SparkPlan> ordinary) {
    long from = spark instanceof CollectLimitExec limit ? limit.offset() : 0;
    long to =
        spark instanceof CollectLimitExec limit && limit.limit() >= 0
            ? limit.limit()
            : Long.MAX_VALUE;
    SparkPlan root =
        new OneJobExec(
            lastRules.apply(plan), new OneJobExec.Ways(attempt, from, to, ordinary.get()));
    if (spark.logicalLink().isDefined()) {
      root.setLogicalLink(spark.logicalLink().get());
    }
    return root;
  }

  /** The plan below what collects its rows, or null if Kindling does not give those in columns. */
  private static @Nullable SparkPlan inColumns(SparkPlan planned) {
    SparkPlan rows = planned instanceof CollectLimitExec limit ? limit.child() : planned;
    return rows instanceof KindlingExec && !rows.supportsColumnar() ? rows.children().head() : null;
  }

  /** Each scalar subquery is one job more. Null if one cannot be. */
  private @Nullable SparkPlan withSubqueriesInOneJob(SparkPlan plan) {
    if (!plan.containsPattern(TreePattern.PLAN_EXPRESSION())) {
      return plan;
    }
    IdentityHashMap<SparkPlan, Optional<SparkPlan>> planned = new IdentityHashMap<>();
    SparkPlan rewritten =
        plan.transformAllExpressions(
            Scala.rule(
                node -> {
                  if (!(node instanceof ScalarSubquery scalar)) {
                    return node;
                  }
                  SparkPlan ordinary = scalar.plan().child();
                  return planned
                      .computeIfAbsent(ordinary, this::subquery)
                      .<Expression>map(
                          own ->
                              scalar.withNewPlan(
                                  SubqueryExec.createForScalarSubquery(scalar.plan().name(), own)))
                      .orElse(node);
                }));
    return planned.values().stream().allMatch(Optional::isPresent) ? rewritten : null;
  }

  private Optional<SparkPlan> subquery(SparkPlan ordinary) {
    return Optional.ofNullable(
        ordinary instanceof AdaptiveSparkPlanExec adaptive
            ? plan(adaptive.initialPlan(), () -> adaptive)
            : null);
  }
}
