package dev.kindling.plan;

import dev.kindling.exec.KindlingPlan;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.expression.Fallback;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.ReusedSubqueryExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.jspecify.annotations.Nullable;

/** What Kindling took of a plan and its subqueries, and what it left to Spark. */
public final class PlanReport {
  /** An expression is cut to this many characters. */
  private static final int LONGEST = 300;

  private static final TreeNodeTag<Boolean> FILLS_CACHE = new TreeNodeTag<>("kindling.fillsCache");

  /**
   * A shape that one of Kindling's operators runs, or something that Spark's code runs.
   *
   * @param expression null if the reason is for a whole operator
   * @param required whether the mode "require" refuses a query for it
   */
  public record Entry(
      String operator,
      @Nullable String hash,
      @Nullable String shape,
      @Nullable String expression,
      @Nullable String reason,
      boolean required) {
    public String line() {
      if (reason == null) {
        return operator + " " + hash + ": " + cut(String.valueOf(shape));
      }
      if (expression == null) {
        return operator + " stays in Spark: " + reason;
      }
      return operator
          + (operator.startsWith("Kindling") ? " runs Spark's code for " : " keeps ")
          + expression
          + ": "
          + reason;
    }
  }

  private final UnaryOperator<SparkPlan> unfinished;
  private final List<Entry> entries = new ArrayList<>();
  private final Set<SparkPlan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<String, List<SparkPlan>> operatorsByReason = new HashMap<>();
  private int operators;
  private int onKindling;

  private PlanReport(UnaryOperator<SparkPlan> unfinished) {
    this.unfinished = unfinished;
  }

  /** The report of a plan as far as it has run. */
  public static PlanReport of(SparkPlan plan) {
    return of(plan, UnaryOperator.identity());
  }

  /**
   * {@code unfinished} gives what to report in place of an adaptive plan that has stages still to
   * run.
   */
  static PlanReport of(SparkPlan plan, UnaryOperator<SparkPlan> unfinished) {
    PlanReport report = new PlanReport(unfinished);
    report.collect(plan);
    return report;
  }

  /**
   * Notes the cached tables that a query is about to compute, whose plans are then part of its
   * report.
   */
  static void noteUnfilledCaches(SparkPlan plan) {
    if (plan instanceof InMemoryTableScanExec scan && !scan.isMaterialized()) {
      scan.setTagValue(FILLS_CACHE, true);
    }
    Scala.list(plan.children()).forEach(PlanReport::noteUnfilledCaches);
  }

  /** From the root down. */
  public List<Entry> entries() {
    return entries;
  }

  /** Each reason once. */
  public List<String> reasons() {
    return entries.stream().map(Entry::reason).filter(Objects::nonNull).distinct().toList();
  }

  /** The operators that a reason was given for. */
  public List<SparkPlan> operatorsWith(String reason) {
    return operatorsByReason.getOrDefault(reason, List.of());
  }

  public int operators() {
    return operators;
  }

  public int operatorsOnKindling() {
    return onKindling;
  }

  private void collect(SparkPlan plan) {
    if (!seen.add(plan)) {
      return;
    }
    switch (plan) {
      case AdaptiveSparkPlanExec adaptive ->
          collect(
              adaptive.isFinalPlan()
                  ? adaptive.executedPlan()
                  : unfinished.apply(adaptive.executedPlan()));
      case QueryStageExec stage -> collect(stage.plan());
      case ReusedExchangeExec reused -> collect(reused.child());
      case ReusedSubqueryExec reused -> collect(reused.child());
      case InMemoryTableScanExec scan when scan.getTagValue(FILLS_CACHE).isDefined() ->
          collect(scan.relation().cachedPlan());
      default -> {}
    }
    if (!Operators.isPlumbing(plan)) {
      operators++;
      if (plan instanceof KindlingPlan own) {
        onKindling++;
        own.processors().forEach(processor -> add(plan, processor));
      } else {
        Reasons.of(plan).forEach(fallback -> add(plan, fallback));
      }
    } else if (plan instanceof WriteFilesExec) {
      Reasons.of(plan).forEach(fallback -> add(plan, fallback));
    }
    if (plan instanceof WholeQuery whole && whole.whyInStages() != null) {
      String reason = "the query did not run as one job, since " + whole.whyInStages();
      add(plan, new Fallback(null, reason, false));
    }
    Scala.list(plan.children()).forEach(this::collect);
    Scala.list(plan.subqueries()).forEach(this::collect);
  }

  private void add(SparkPlan operator, BatchProcessor processor) {
    if (processor.hash() != null) {
      entries.add(
          new Entry(
              operator.nodeName(),
              processor.hash(),
              String.valueOf(processor.shape()),
              null,
              null,
              false));
    }
    processor.fallbacks().forEach(fallback -> add(operator, fallback));
  }

  private void add(SparkPlan operator, Fallback fallback) {
    operatorsByReason.computeIfAbsent(fallback.reason(), _ -> new ArrayList<>()).add(operator);
    Expression subject = fallback.subject();
    String expression = subject == null ? null : cut(subject.toString());
    entries.add(
        new Entry(
            operator.nodeName().strip(),
            null,
            null,
            expression,
            fallback.reason(),
            fallback.required()));
  }

  private static String cut(String text) {
    return text.length() <= LONGEST ? text : text.substring(0, LONGEST) + "...";
  }
}
