package dev.kindling.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.exec.KindlingPlan;
import dev.kindling.plan.PlanReport;
import dev.kindling.spark.Scala;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;

/** Runs queries over {@code edge} with Kindling and without, and insists on the very same rows. */
public final class Comparison {
  private final SparkSession kindling;
  private final SparkSession stock;

  /** Both sessions have the functions of {@link MemoryPressure}. */
  public Comparison(String... settings) {
    kindling = Edge.session(Edge.Source.PARQUET, settings);
    // With a tier pinned, the planner takes every operator that it can.
    kindling.conf().set("spark.kindling.tier", "primitives");
    stock = Edge.stock(settings);
    // Spark's radix sort moves rows about to put the nulls aside. Its other sort is stable.
    stock.conf().set("spark.sql.sort.enableRadixSort", "false");
    MemoryPressure.register(kindling, true);
    MemoryPressure.register(stock, false);
  }

  /** Returns Kindling's outcome, whose plan has the named operator. */
  public Outcome assertSame(String operator, String sql) {
    Outcome expected = Outcome.of(stock, sql);
    assertThat(expected.isValid()).as("%s: %s", sql, expected).isTrue();
    Outcome actual = Outcome.of(kindling, sql);
    actual.assertSameInOrderAs(expected, sql);
    assertThat(actual.plan().toString()).as(sql).contains(operator + " ");
    return actual;
  }

  public void assertDeclined(String reason, String sql) {
    Outcome actual = Outcome.of(kindling, sql);
    assertThat(actual.error()).as(sql).isNull();
    assertThat(PlanReport.of(actual.plan()).reasons()).as(sql).contains(reason);
  }

  /** The total of a metric over Kindling's operators. */
  public static long metric(Outcome outcome, String name) {
    return metric(outcome.plan(), name);
  }

  private static long metric(SparkPlan plan, String name) {
    return switch (plan) {
      case AdaptiveSparkPlanExec adaptive -> metric(adaptive.executedPlan(), name);
      case QueryStageExec stage -> metric(stage.plan(), name);
      default ->
          (plan instanceof KindlingPlan && plan.metrics().contains(name)
                  ? plan.longMetric(name).value()
                  : 0)
              + Scala.list(plan.children()).stream().mapToLong(child -> metric(child, name)).sum();
    };
  }
}
