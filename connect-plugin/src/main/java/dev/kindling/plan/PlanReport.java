package dev.kindling.plan;

import dev.kindling.exec.KindlingExec;
import dev.kindling.support.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.jspecify.annotations.Nullable;

/** What Kindling took of a plan, and what it declined. */
public final class PlanReport {
  /** An expression is cut to this many characters. */
  private static final int LONGEST = 300;

  /** One of Kindling's operators with its shape, or an expression that Spark evaluates. */
  public record Entry(
      String operator,
      @Nullable String hash,
      @Nullable String shape,
      @Nullable String expression,
      @Nullable String reason) {
    String line() {
      return reason == null
          ? operator + " " + hash + ": " + cut(String.valueOf(shape))
          : operator + " keeps " + expression + ": " + reason;
    }
  }

  private PlanReport() {}

  /** The entries of a physical plan and its subqueries, from the root down. */
  public static List<Entry> of(SparkPlan plan) {
    List<Entry> entries = new ArrayList<>();
    collect(plan, entries);
    return entries;
  }

  private static void collect(SparkPlan plan, List<Entry> entries) {
    switch (plan) {
      case AdaptiveSparkPlanExec adaptive -> collect(adaptive.executedPlan(), entries);
      case QueryStageExec stage -> collect(stage.plan(), entries);
      case KindlingExec own when own.shape() != null ->
          entries.add(
              new Entry(own.nodeName(), own.hash(), String.valueOf(own.shape()), null, null));
      default -> {
        for (Decline decline : Decline.of(plan)) {
          String expression = cut(decline.expression().toString());
          entries.add(new Entry(plan.nodeName(), null, null, expression, decline.reason()));
        }
      }
    }
    Scala.list(plan.children()).forEach(child -> collect(child, entries));
    Scala.list(plan.subqueries()).forEach(subquery -> collect(subquery, entries));
  }

  private static String cut(String text) {
    return text.length() <= LONGEST ? text : text.substring(0, LONGEST) + "...";
  }
}
