package dev.kindling.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.status.QueryLog;
import dev.kindling.testing.LocalSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the tab is told of real queries. {@code ClusterIT} looks at the page itself. */
class QueryHistoryTest {
  private final SparkSession session = LocalSpark.session("spark.kindling.tier=fused");
  private final QueryHistory history = new QueryHistory();
  private QueryLog log;

  @BeforeEach
  void listen() throws Exception {
    session.sparkContext().listenerBus().waitUntilEmpty();
    log = QueryLog.start(session.sparkContext());
    log.observe(history::add);
  }

  @AfterEach
  void stop() {
    session.sparkContext().removeSparkListener(log);
  }

  @Test
  void eachRootReasonHasTheTimeOfItsOwnStage() throws Exception {
    List<Long> stages = new CopyOnWriteArrayList<>();
    var timer =
        new SparkListener() {
          @Override
          public void onStageCompleted(SparkListenerStageCompleted stage) {
            stages.add(stage.stageInfo().taskMetrics().executorRunTime());
          }
        };
    session.sparkContext().addSparkListener(timer);
    QueryLog.Query query =
        run("SELECT k, count(*) + rand() FROM (SELECT uuid() AS k FROM range(1000)) GROUP BY k");
    session.sparkContext().removeSparkListener(timer);

    assertThat(query.costs())
        .containsExactlyInAnyOrder(
            new QueryLog.Cost("no kernel for uuid, which is not deterministic", stages.getFirst()),
            new QueryLog.Cost("no kernel for rand, which is not deterministic", stages.getLast()));
  }

  @Test
  void schemaInferenceAndQueriesWithKindlingOffGiveNoReason(@TempDir Path folder) throws Exception {
    Path csv = Files.writeString(folder.resolve("a.csv"), "i\n1\n");
    session
        .read()
        .option("header", true)
        .option("inferSchema", true)
        .csv(csv.toString())
        .createTempView("a");
    session.conf().set("spark.kindling.mode", "off");

    assertThat(run("SELECT i FROM a").off()).isTrue();
    assertThat(history.queries())
        .map(QueryLog.Query::description)
        .containsExactly("SELECT i FROM a");
    assertThat(history.reasons()).isEmpty();
  }

  @Test
  void aShapeKnowsItsLatestQuery() throws Exception {
    run("SELECT max(id * 3 + 1) FROM range(10)");
    QueryLog.Query latest = run("SELECT max(id * 5 + 2) FROM range(10)");

    assertThat(latest.shapes()).map(history::lastQueryOf).containsOnly(latest.executionId());
  }

  @Test
  void reasonsRankByTheirCostAndLinkToTheCostliestQuery() {
    for (int id = 0; id < 3; id++) {
      QueryLog.Cost cost =
          id == 0 ? new QueryLog.Cost("rare", 50) : new QueryLog.Cost("often", 9 - id);
      List<QueryLog.Cost> costs = List.of(cost, new QueryLog.Cost("too cheap", 900));
      history.add(new QueryLog.Query(id, "", false, 1, 0, List.of(), costs, List.of(), 1));
    }
    assertThat(history.reasons())
        .map(QueryHistory.Tally::reason)
        .containsExactly("rare", "often", "too cheap");
    assertThat(history.reasons().get(1)).isEqualTo(new QueryHistory.Tally("often", 15, 2, 1, 8));
  }

  private QueryLog.Query run(String sql) throws Exception {
    session.sql(sql).collectAsList();
    session.sparkContext().listenerBus().waitUntilEmpty();
    return history.queries().getFirst();
  }
}
