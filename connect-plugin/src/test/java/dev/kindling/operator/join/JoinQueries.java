package dev.kindling.operator.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.spark.Scala;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;

/** Runs a query with and without Kindling, and shows the plan that ran. */
final class JoinQueries {
  final SparkSession on;
  final SparkSession off;

  JoinQueries(String... settings) {
    off = LocalSpark.stock(settings);
    on = LocalSpark.session(settings);
  }

  /** Runs a statement in both sessions. */
  JoinQueries setUp(String sql) {
    on.sql(sql);
    off.sql(sql);
    return this;
  }

  JoinQueries table(String name, Path folder) {
    on.read().parquet(folder.toString()).createOrReplaceTempView(name);
    off.read().parquet(folder.toString()).createOrReplaceTempView(name);
    return this;
  }

  /** Asserts that the outcomes agree, and returns Kindling's plan. */
  List<SparkPlan> same(String sql) {
    Outcome actual = Outcome.of(on, sql);
    actual.assertSameAs(Outcome.of(off, sql), sql);
    return nodes(actual.plan()).toList();
  }

  List<SparkPlan> sameInOrder(String sql) {
    Outcome actual = Outcome.of(on, sql);
    assertThat(actual.error()).as(sql).isNull();
    actual.assertSameInOrderAs(Outcome.of(off, sql), sql);
    return nodes(actual.plan()).toList();
  }

  static List<SparkPlan> nodes(Dataset<Row> frame) {
    return nodes(frame.queryExecution().executedPlan()).toList();
  }

  static List<String> names(List<SparkPlan> nodes) {
    return nodes.stream().map(SparkPlan::nodeName).toList();
  }

  static long sum(List<SparkPlan> nodes, String metric) {
    return nodes.stream()
        .filter(node -> node.metrics().contains(metric))
        .mapToLong(node -> node.longMetric(metric).value())
        .sum();
  }

  private static Stream<SparkPlan> nodes(SparkPlan plan) {
    List<SparkPlan> below =
        switch (plan) {
          case AdaptiveSparkPlanExec adaptive -> List.of(adaptive.executedPlan());
          case QueryStageExec stage -> List.of(stage.plan());
          default -> Scala.list(plan.children());
        };
    return Stream.concat(
        Stream.of(plan),
        Stream.concat(below.stream(), Scala.list(plan.subqueries()).stream())
            .flatMap(JoinQueries::nodes));
  }
}
