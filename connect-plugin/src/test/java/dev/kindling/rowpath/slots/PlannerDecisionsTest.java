package dev.kindling.rowpath.slots;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.testing.Answer;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.PlanInvariants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A slot changes nothing that the planner has decided, or that adaptive execution will. */
class PlannerDecisionsTest {
  private static final String DEFAULT_PARTITIONS = "spark.sql.shuffle.partitions=200";
  private static final String NOT_ADAPTIVE = "spark.sql.adaptive.enabled=false";

  @TempDir static Path folder;

  @BeforeAll
  static void writeTables() {
    SparkSession stock = LocalSpark.stock();
    String rows = "SELECT id, int(id %% 5) a, int(id %% 7) b FROM range(0, %d, 1, 2)";
    stock.sql(rows.formatted(6000)).write().parquet(folder + "/f");
    stock.sql(rows.formatted(35)).drop("id").write().parquet(folder + "/dim");
  }

  @Test
  void aCaseThatIsNeverNullStaysSoAndAUnionKeepsItsGroups() {
    String side =
        """
        SELECT /*+ REPARTITION(2, k) */
          CASE WHEN md5(string(id)) > '8' THEN 'a' WHEN true THEN 'b' END k FROM range(%d)
        """;
    String query =
        "SELECT k, count(*) FROM (%s UNION ALL %s) GROUP BY k"
            .formatted(side.formatted(10), side.formatted(20));
    assertThat(Answer.of(LocalSpark.session(), query)).containsExactly("[a,22]", "[b,8]");
    assertDecidedAlike(query);
  }

  @Test
  void aBroadcastJoinOnTwoIntsIsStillCoalesced() {
    String query =
        """
        SELECT spark_partition_id() FROM (SELECT id, a, b FROM parquet.`%1$s/f` GROUP BY ALL) g
        JOIN parquet.`%1$s/dim` dim ON g.a = dim.a AND g.b = dim.b
        """
            .formatted(folder);
    assertThat(Answer.of(LocalSpark.session(DEFAULT_PARTITIONS), query))
        .hasSize(6000)
        .containsOnly("[0]");
  }

  @Test
  void aSortByAProductWritesOneFile(@TempDir Path out) throws IOException {
    LocalSpark.session(DEFAULT_PARTITIONS)
        .sql("SELECT * FROM parquet.`%s/f` ORDER BY id * 2".formatted(folder))
        .write()
        .parquet(out + "/sorted");
    try (Stream<Path> files = Files.list(out.resolve("sorted"))) {
      assertThat(files.filter(file -> file.toString().endsWith(".parquet"))).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT i FROM t ORDER BY i % 7, l + 1",
        """
        SELECT /*+ BROADCAST(b) */ a.i FROM (SELECT i, g FROM t GROUP BY ALL) a
        JOIN t b ON a.i = b.i + 1 AND a.g = b.g % 3
        """,
        // The join hands on a partitioning by the other side's key, which holds a constant.
        """
        SELECT /*+ BROADCAST(b) */ a.i, b.i FROM (SELECT /*+ REPARTITION(3, i) */ i FROM t) a
        JOIN t b ON a.i = b.i + 1
        """,
        "SELECT /*+ MERGE(b) */ a.i + 1 k, count(*) FROM t a JOIN t b ON a.i + 1 = b.g GROUP BY k",
        "SELECT i + 1 k FROM (SELECT i FROM t DISTRIBUTE BY i + 1 SORT BY i + 1)",
        "SELECT array(CASE WHEN z THEN 1 WHEN true THEN 2 END) k, count(*) FROM t GROUP BY k",
        // Spark reuses these, because it puts the operands in an order of their own.
        """
        SELECT g, count(*) FROM t WHERE i IN (1, 2) OR i % 5 = 0 OR i % 9 = 0 GROUP BY g UNION ALL
        SELECT g, count(*) FROM t WHERE i IN (2, 1) OR i % 9 = 0 OR i % 5 = 0 GROUP BY g
        """,
        """
        SELECT i FROM t WHERE i < (SELECT max(g + 1) FROM t)
        UNION ALL SELECT n FROM t WHERE n > (SELECT max(g + 1) FROM t)
        """,
      })
  void exchangesAndTheirReadsAreSparks(String query) {
    assertDecidedAlike(query, "spark.sql.shuffle.partitions=5");
    assertDecidedAlike(query, NOT_ADAPTIVE);
  }

  @Test
  void aPlanWithSlotsCanBeWrittenAsJson() {
    String query =
        "SELECT /*+ BROADCAST(b) */ a.i FROM t a JOIN t b ON a.i = b.i + 1 DISTRIBUTE BY i % 3";
    assertThat(run(Fixture.slotted(NOT_ADAPTIVE), query).toJSON()).contains("BroadcastMode");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.sql.adaptive.coalescePartitions.enabled=false",
        "spark.sql.exchange.reuse=false",
        "spark.sql.shuffle.partitions=3"
      })
  void theInvariantsNoticeAnotherDecision(String setting) {
    String half = "SELECT g, count(*) FROM t GROUP BY g";
    String query = half + " UNION ALL " + half;
    SparkPlan usual = run(Fixture.stock(), query);
    SparkPlan other = run(Fixture.stock(setting), query);
    assertThatThrownBy(() -> PlanInvariants.assertHold(other, usual, query))
        .isInstanceOf(AssertionError.class);
  }

  private static void assertDecidedAlike(String query, String... settings) {
    PlanInvariants.assertHold(
        () -> run(Fixture.slotted(settings), query),
        () -> run(Fixture.stock(settings), query),
        query);
  }

  private static SparkPlan run(SparkSession session, String sql) {
    var query = session.sql(sql);
    assertThat(query.collectAsList()).isNotEmpty();
    return query.queryExecution().executedPlan();
  }
}
