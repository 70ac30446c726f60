package dev.kindling.operator.exchange;

import static dev.kindling.operator.exchange.Shuffled.WHEREVER_POSSIBLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.Edge;
import dev.kindling.testing.LocalSpark;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The oracle is Spark's own exchange: the same rows in the same partitions, in the same order. */
class ShuffleExchangeTest {
  private static final String EVERY_TYPE =
      """
      (SELECT *, binary(s) AS bin, array(i, j) AS arr, map(id, s) AS mp, struct(s, w) AS st,
         make_interval(0, ifnull(k, 0)) AS cal, NULL AS nothing, collate(upper(c), 'UTF8_LCASE') AS loose
       FROM edge WHERE id % 5 = 0)\
      """;

  /** One task reads all partitions in turn, so the order of its rows shows where each went. */
  private static final String COALESCED =
      "spark.sql.adaptive.coalescePartitions.minPartitionSize=64m";

  /** Spark's sample is random unless it takes every row. */
  private static final String SAMPLED_WHOLE =
      "spark.sql.execution.rangeExchange.sampleSizePerPartition=20000";

  @ParameterizedTest
  @ValueSource(ints = {1, 200, 2000})
  void everyPartitioningMovesEveryType(int partitions) {
    for (String hint : List.of("REPARTITION(s, l)", "REPARTITION_BY_RANGE(c, x)", "REBALANCE")) {
      assertAsSpark(
          "SELECT /*+ %s */ * FROM %s".formatted(hint, EVERY_TYPE),
          "spark.sql.shuffle.partitions=" + partitions,
          COALESCED,
          SAMPLED_WHOLE);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "REPARTITION(2, id)",
        "REPARTITION(3, loose, arr, st, cal, nothing)",
        "REPARTITION(5)",
        "REPARTITION(1)",
        "REPARTITION_BY_RANGE(5, w)",
        "REPARTITION_BY_RANGE(4, loose, arr)"
      })
  void rowsReachSparksPartitions(String hint) {
    assertAsSpark(
        "SELECT spark_partition_id(), id, s, w FROM (SELECT /*+ %s */ * FROM %s)"
            .formatted(hint, EVERY_TYPE),
        SAMPLED_WHOLE,
        "spark.sql.adaptive.enabled=false");
  }

  @Test
  void keysAreComputed() {
    assertAsSpark("SELECT id, s FROM edge DISTRIBUTE BY k + 1, length(s), x", COALESCED);
    assertAsSpark(
        "SELECT id FROM edge ORDER BY k % 7 DESC NULLS FIRST, s NULLS LAST, -id",
        "spark.sql.shuffle.partitions=9");
  }

  @Test
  void aColumnMayNameThePartition() {
    Shuffled expected = byId(Edge.stock());
    byId(Edge.session(Edge.Source.PARQUET, WHEREVER_POSSIBLE)).assertSameAs(expected, "by id");
  }

  private static Shuffled byId(SparkSession session) {
    var placed = session.table("edge").repartitionById(3, functions.col("k"));
    return Shuffled.of(placed.selectExpr("spark_partition_id()", "id"));
  }

  @Test
  void rowsWithoutColumnsAndInputsWithoutRowsAreShuffled() {
    assertAsSpark("SELECT 1 FROM (SELECT /*+ REPARTITION(3) */ * FROM edge)");
    assertAsSpark(
        "SELECT /*+ REPARTITION_BY_RANGE(3, id) */ id FROM edge WHERE k % 100 = 99",
        "spark.sql.adaptive.enabled=false");
  }

  @Test
  void largeValuesAreShuffledInBoundedBatches() {
    assertAsSpark(
        "SELECT md5(big) FROM (SELECT /*+ REPARTITION(3, id) */ id, repeat(string(id), 100000) AS"
            + " big FROM range(0, 60, 1, 2))");
  }

  @Test
  void sampledBoundsBalanceASkewedInput() {
    SparkSession session = LocalSpark.session(WHEREVER_POSSIBLE);
    Shuffled counts =
        Shuffled.of(
            session,
            """
            SELECT count(*) FROM (
              SELECT /*+ REPARTITION_BY_RANGE(4, h) */ hash(id) AS h
              FROM range(0, 400000, 1, 8) WHERE id < 50000 OR id % 1000 = 0)
            GROUP BY spark_partition_id()\
            """);
    assertThat(counts.all(KindlingShuffleExchange.class)).isNotEmpty();
    assertThat(counts.rows())
        .hasSize(4)
        .allSatisfy(row -> assertThat(row.getLong(0)).isBetween(8000L, 17000L));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void equalShufflesAreReusedAndCountRows(boolean adaptive) {
    String sql =
        """
        WITH t AS (SELECT /*+ REPARTITION(3, k) */ k, s, w, array(i) FROM edge)
        SELECT * FROM t UNION ALL SELECT * FROM t\
        """;
    String setting = "spark.sql.adaptive.enabled=" + adaptive;
    Shuffled expected = Shuffled.of(Edge.stock(setting), sql);
    Shuffled actual =
        Shuffled.of(Edge.session(Edge.Source.PARQUET, setting, WHEREVER_POSSIBLE), sql);
    actual.assertSameAs(expected, sql);
    assertThat(actual.all(ReusedExchangeExec.class)).hasSize(1);

    ShuffleExchangeExec own = actual.all(ShuffleExchangeExec.class).getFirst();
    ShuffleExchangeExec sparks = expected.all(ShuffleExchangeExec.class).getFirst();
    for (String metric :
        List.of("dataSize", "numPartitions", "shuffleRecordsWritten", "recordsRead")) {
      assertThat(own.longMetric(metric).value())
          .as(metric)
          .isPositive()
          .isEqualTo(sparks.longMetric(metric).value());
    }
    assertThat(own.longMetric("shuffleBytesWritten").value()).isPositive();
    assertThat(own.toJSON()).contains("\"shuffleOrigin\"");
    assertThat(own.execute().count()).isEqualTo(expected.rows().size() / 2);

    SparkPlan twin =
        new ShuffleExchangeExec(
            own.outputPartitioning(),
            own.child(),
            own.shuffleOrigin(),
            own.advisoryPartitionSize());
    assertThat(
            List.of(own.equals(twin), twin.equals(own), own.sameResult(twin), twin.sameResult(own)))
        .containsOnly(false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"id, k", "id, c, s, d", "l, x, p, ts, b, w"})
  void adaptiveExecutionSeesAboutSparksPartitionSizes(String columns) {
    String sql = "SELECT /*+ REPARTITION(3) */ " + columns + " FROM edge";
    double sparks = reportedBytes(Shuffled.of(Edge.stock(), sql));
    Shuffled own = Shuffled.of(Edge.session(Edge.Source.PARQUET, WHEREVER_POSSIBLE), sql);
    assertThat(own.all(KindlingShuffleExchange.class)).hasSize(1);
    assertThat(reportedBytes(own) / sparks).isBetween(2 / 3.0, 1.5);
  }

  private static double reportedBytes(Shuffled result) {
    var tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
    var dependency = result.all(ShuffleExchangeExec.class).getFirst().shuffleDependency();
    return (double) Arrays.stream(tracker.getStatistics(dependency).bytesByPartitionId()).sum();
  }

  @Test
  void skewedPartitionsAreSplit() {
    assertReads(
        AQEShuffleReadExec::hasSkewedPartition,
        "spark.sql.adaptive.autoBroadcastJoinThreshold=-1",
        "spark.sql.adaptive.forceOptimizeSkewedJoin=true",
        "spark.sql.adaptive.advisoryPartitionSizeInBytes=8k",
        "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k");
  }

  @Test
  void aJoinThatBecomesABroadcastReadsLocally() {
    assertReads(
        AQEShuffleReadExec::isLocalRead,
        "spark.sql.adaptive.autoBroadcastJoinThreshold=100k",
        "spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin=0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anUnsortedRoundRobinOverAShuffleIsIndeterminate(boolean sorted) {
    SparkSession session =
        LocalSpark.session(
            WHEREVER_POSSIBLE,
            "spark.sql.adaptive.enabled=false",
            "spark.sql.execution.sortBeforeRepartition=" + sorted);
    Shuffled result =
        Shuffled.of(
            session, "SELECT /*+ REPARTITION(3) */ DISTINCT id % 9 FROM range(0, 99, 1, 2)");
    assertThat(result.rows()).hasSize(9);
    var mapSide = result.all(KindlingShuffleExchange.class).getFirst().shuffleDependency().rdd();
    assertThat(mapSide.outputDeterministicLevel())
        .hasToString(sorted ? "UNORDERED" : "INDETERMINATE");
  }

  private static void assertReads(Predicate<AQEShuffleReadExec> kind, String... settings) {
    String sql =
        """
        SELECT count(*), sum(a.id * b.id) FROM
          (SELECT id, if(id % 4 = 0, id % 500, 7) AS k FROM range(0, 20000, 1, 4)) a
          JOIN range(0, 500, 1, 2) b ON a.k = b.id\
        """;
    Shuffled result =
        assertAsSpark(
            sql,
            with(
                settings,
                "spark.sql.autoBroadcastJoinThreshold=-1",
                "spark.sql.shuffle.partitions=5"));
    assertThat(result.all(AQEShuffleReadExec.class)).anyMatch(kind);
  }

  private static Shuffled assertAsSpark(String sql, String... settings) {
    Shuffled expected = Shuffled.of(Edge.stock(settings), sql);
    Shuffled actual =
        Shuffled.of(Edge.session(Edge.Source.PARQUET, with(settings, WHEREVER_POSSIBLE)), sql);
    actual.assertSameAs(expected, sql);
    return actual;
  }

  private static String[] with(String[] settings, String... more) {
    return Stream.concat(Stream.of(settings), Stream.of(more)).toArray(String[]::new);
  }
}
