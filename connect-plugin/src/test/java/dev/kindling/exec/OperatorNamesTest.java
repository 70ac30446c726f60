package dev.kindling.exec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.spark.Scala;
import dev.kindling.testing.LocalSpark;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The SQL tab shows each of Kindling's plan nodes under Kindling's name, and with metrics. */
class OperatorNamesTest {
  private final SparkSession session =
      LocalSpark.session("spark.kindling.tier=spark", "spark.kindling.oneJob.maxRows=100");
  private final List<SparkPlan> nodes = new ArrayList<>();

  @Test
  void everyKindOfNodeIsNamedAndCountsItsWork(@TempDir Path folder) {
    session.sql(
        "CREATE TEMP VIEW named (i bigint) USING parquet OPTIONS (path '%s')".formatted(folder));
    Stream.of(
            "SELECT max(id + 1) FROM range(10)",
            "SELECT a.id % 3, count(*) FROM range(99) a JOIN range(9) b USING (id) GROUP BY 1",
            "INSERT INTO named SELECT id + 1 FROM range(9)")
        .map(session::sql)
        .forEach(
            query -> {
              query.collectAsList();
              collect(query.queryExecution().executedPlan());
            });

    assertThat(nodes)
        .allSatisfy(
            node -> {
              assertThat(node.nodeName()).startsWith("Kindling");
              assertThat(Scala.list(node.metrics().values().toSeq()))
                  .as("the metrics of %s", node.nodeName())
                  .anyMatch(metric -> metric.value() > 0);
            });
    assertThat(nodes.stream().map(node -> node.getClass().getSimpleName()))
        .contains(
            "KindlingExec",
            "CollectedResult",
            "OneJobExec",
            "KindlingShuffleExchange",
            "KindlingBroadcastExchange",
            "KindlingWriteFiles");
  }

  private void collect(SparkPlan node) {
    switch (node) {
      case AdaptiveSparkPlanExec adaptive -> collect(adaptive.executedPlan());
      case CommandResultExec command -> collect(command.commandPhysicalPlan());
      case QueryStageExec stage -> collect(stage.plan());
      case KindlingPlan _ -> nodes.add(node);
      default -> {}
    }
    Scala.list(node.children()).forEach(this::collect);
  }
}
