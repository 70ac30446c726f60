package dev.kindling.operator.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.spark.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** What a query gave, in order, and the plan that gave it. */
record Shuffled(List<UnsafeRow> rows, List<SparkPlan> nodes) {
  /** Pinning a tier makes the planner take every operator that it can, whatever that costs. */
  static final String WHEREVER_POSSIBLE = "spark.kindling.tier=primitives";

  static Shuffled of(SparkSession session, String sql) {
    SparkSession.setActiveSession(session);
    return of(session.sql(sql));
  }

  static Shuffled of(org.apache.spark.sql.Dataset<Row> query) {
    SparkPlan plan = ((Dataset<Row>) query).queryExecution().executedPlan();
    List<UnsafeRow> rows = Stream.of(plan.executeCollect()).map(UnsafeRow.class::cast).toList();
    return new Shuffled(rows, nodes(plan).toList());
  }

  <T> List<T> all(Class<T> type) {
    return nodes.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** The same rows in the same order, through shuffles that are all Kindling's. */
  void assertSameAs(Shuffled expected, String what) {
    assertThat(all(ShuffleExchangeExec.class))
        .as(what)
        .isNotEmpty()
        .hasOnlyElementsOfType(KindlingShuffleExchange.class);
    assertThat(rows.size()).as(what).isEqualTo(expected.rows.size());
    assertThat(Arrays.mismatch(rows.toArray(), expected.rows.toArray()))
        .as("the first row that differs in " + what)
        .isEqualTo(-1);
  }

  private static Stream<SparkPlan> nodes(SparkPlan plan) {
    return switch (plan) {
      case AdaptiveSparkPlanExec adaptive -> nodes(adaptive.executedPlan());
      case QueryStageExec stage -> nodes(stage.plan());
      default ->
          Stream.concat(
              Stream.of(plan), Scala.list(plan.children()).stream().flatMap(Shuffled::nodes));
    };
  }
}
