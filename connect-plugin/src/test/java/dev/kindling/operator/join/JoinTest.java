package dev.kindling.operator.join;

import static dev.kindling.operator.join.JoinQueries.names;
import static dev.kindling.operator.join.JoinQueries.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.operator.project.ProjectRule;
import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.QueryPlanner;
import dev.kindling.plan.RuleContext;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins against Spark's own. {@code -Dkindling.joins=N} draws more random ones. */
class JoinTest {
  private static final String HASHED = "KindlingShuffledHashJoin";
  private static final String BROADCAST = "KindlingBroadcastHashJoin";
  private static final String NO_BROADCAST = "spark.sql.autoBroadcastJoinThreshold=-1";

  @TempDir static Path folder;

  @BeforeAll
  static void writeTables() {
    write("a", 2500, 700);
    write("b", 900, 500);
  }

  /** Keys of each type, all made from one number that is null in some rows and 7 in many. */
  private static void write(String name, int rows, int keys) {
    LocalSpark.stock()
        .sql(
            """
            SELECT id, k, CAST(k AS BIGINT) * 1000000007 AS sparse, CAST(k % 5 AS TINYINT) AS tiny,
              'key number ' || k AS s, CAST(k AS DECIMAL(30, 2)) * 1e18BD AS wide,
              CASE k WHEN 1 THEN double('NaN') WHEN 2 THEN -0.0d WHEN 3 THEN 0.0d ELSE k END AS d,
              IF(k IS NULL, NULL, named_struct('x', k, 'y', array('v' || k % 3))) AS nested,
              NULLIF(pmod(hash(id, 1), 10), 9) AS v, NULLIF('text ' || id % 4, 'text 0') AS t
            FROM (SELECT id, CASE pmod(hash(id, '@'), 20) WHEN 0 THEN NULL WHEN 1 THEN 7
                ELSE pmod(hash('@', id), KEYS) END AS k FROM range(0, ROWS, 1, 1))
            """
                .replace("@", name)
                .replace("KEYS", "" + keys)
                .replace("ROWS", "" + rows))
        .write()
        .parquet(folder.resolve(name).toString());
  }

  private static JoinQueries queries(String... settings) {
    return new JoinQueries(settings)
        .table("a", folder.resolve("a"))
        .table("b", folder.resolve("b"));
  }

  @Test
  void randomJoinsGiveSparksRows() {
    List<String> kinds = List.of("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "EXISTS");
    List<String> hints = List.of("BROADCAST", "MERGE", "SHUFFLE_HASH");
    List<String> keys =
        List.of(
            "l.k = r.k",
            "l.k = r.id",
            "l.id = r.id",
            "l.sparse = r.sparse",
            "l.k = r.sparse",
            "l.k = r.k AND l.tiny = r.tiny",
            "l.s = r.s",
            "l.t = r.t AND l.sparse = r.sparse",
            "l.wide = r.wide",
            "l.d = r.d",
            "l.nested = r.nested",
            "l.k <=> r.k",
            "l.k + 1 = r.k");
    List<String> conditions =
        List.of("", "", " AND l.v < r.v", " AND l.t <> r.t", " AND (l.id + r.id) % 97 = 0");
    List<JoinQueries> sessions = List.of(queries(), queries("spark.sql.adaptive.enabled=false"));
    Random random = new Random(Long.getLong("kindling.seed", 1));
    for (int i = 0; i < Integer.getInteger("kindling.joins", kinds.size() * hints.size()); i++) {
      String kind = kinds.get(i % kinds.size());
      String hint = hints.get(i % hints.size()) + (random.nextBoolean() ? "(l)" : "(r)");
      String on = pick(random, keys) + pick(random, conditions);
      boolean swapped = random.nextBoolean();
      String left = swapped ? "b l" : "a l";
      String right = swapped ? "a r" : "b r";
      String sql =
          kind.equals("EXISTS")
              ? "SELECT * FROM %s WHERE v = 1 OR EXISTS (SELECT /*+ %s */ 1 FROM %s WHERE %s)"
                  .formatted(left, hint.replace("(l)", "(r)"), right, on)
              : "SELECT /*+ %s */ * FROM %s %s JOIN %s ON %s"
                  .formatted(hint, left, kind, right, on);
      assertThat(names(pick(random, sessions).same(sql))).as(sql).containsAnyOf(HASHED, BROADCAST);
    }
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Test
  void joinsWithoutKeysKeepSparksOrder() {
    JoinQueries queries = queries();
    String few = "(SELECT * FROM b WHERE id < 40) r ON l.k < r.v";
    for (String kind : List.of("INNER", "LEFT", "ANTI")) {
      assertThat(
              names(
                  queries.sameInOrder(
                      "SELECT /*+ BROADCAST(r) */ * FROM a l " + kind + " JOIN " + few)))
          .contains("KindlingBroadcastNestedLoopJoin");
    }
    assertThat(
            names(
                queries.sameInOrder(
                    "SELECT /*+ SHUFFLE_REPLICATE_NL(r) */ * FROM a l JOIN " + few)))
        .contains("KindlingCartesianProduct");
  }

  @Test
  void aNestedLoopKeepsTheRowsOfItsBroadcastSide() {
    JoinQueries queries = queries("spark.sql.adaptive.enabled=false");
    String large = "(SELECT id, NULLIF(id % 1500, 3) k, 'row ' || id s FROM range(0, 2500, 1, 3))";
    List<String> joins =
        List.of(
            "SELECT /*+ BROADCAST(l) */ * FROM %s l FULL JOIN %s r ON %s",
            "SELECT /*+ BROADCAST(r) */ * FROM %s l FULL JOIN %s r ON %s",
            "SELECT /*+ BROADCAST(l) */ * FROM %s l LEFT JOIN %s r ON %s",
            "SELECT /*+ BROADCAST(r) */ * FROM %s l RIGHT JOIN %s r ON %s",
            "SELECT /*+ BROADCAST(l) */ * FROM %s l SEMI JOIN %s r ON %s",
            "SELECT /*+ BROADCAST(l) */ * FROM %s l ANTI JOIN %s r ON %s");
    for (String join : joins) {
      for (String rows : List.of("id % 50 = 1", "id % 50 = 77")) {
        String few = "(SELECT id, id * 2 k FROM range(0, 2000, 1, 3) WHERE " + rows + ")";
        String sql = join.formatted(large, few, "l.k BETWEEN r.k AND r.k + 2");
        assertThat(names(queries.sameInOrder(sql)))
            .as(sql)
            .contains("KindlingBroadcastNestedLoopJoin");
      }
      // Spark tries every pair, though each row's first candidate matches.
      String raising = join.formatted(large, "range(0, 3, 1, 1)", "(l.id + 1) / (1 - r.id) > 0");
      queries.same(raising);
      assertThat(Outcome.of(queries.on, raising).error()).as(raising).isEqualTo("DIVIDE_BY_ZERO");
    }
    String exists =
        "SELECT id FROM range(9) l"
            + " WHERE id = 1 OR EXISTS (SELECT 1 FROM range(0, 3000, 1, 3) r WHERE r.id + 5 < l.id)";
    assertThat(queries("spark.sql.autoBroadcastJoinThreshold=1000").sameInOrder(exists))
        .anyMatch(node -> node.simpleString(9).matches("KindlingBroadcastN.*BuildLeft, Exist.*"));
  }

  @Test
  void theMarksOfManyTasksDoNotFloodTheDriver() {
    // A bitmap from each task would come to 1.25 GB, and Spark's limit is 1 GB.
    Outcome outcome =
        Outcome.of(
            queries().on,
            "SELECT /*+ BROADCAST(l) */ count(*) FROM range(5000000) l"
                + " SEMI JOIN range(0, 4, 1, 2000) r ON r.id > l.id");
    assertThat(outcome.rows()).map(row -> row.getLong(0)).containsExactly(3L);
    assertThat(outcome.plan().toString()).contains("KindlingBroadcastNestedLoopJoin");
  }

  @Test
  void aJoinThatStaysInSparkReadsKindlingsBroadcast() {
    String sql = "SELECT /*+ BROADCAST(l) */ * FROM a l SEMI JOIN b r";
    assertThat(names(queries().same(sql)))
        .contains("BroadcastNestedLoopJoin", "KindlingBroadcastExchange");
  }

  @Test
  void notInKnowsOfNulls() {
    JoinQueries queries = queries("spark.sql.adaptive.enabled=false");
    for (String rows : List.of("k > 3", "id >= 0", "id < 0")) {
      String sql = "SELECT id FROM a WHERE k NOT IN (SELECT k FROM b WHERE " + rows + ")";
      assertThat(names(queries.same(sql))).contains(BROADCAST);
    }
    assertThat(names(queries().same("SELECT id FROM a WHERE k NOT IN (SELECT k FROM b)")))
        .contains("EmptyRelation");
  }

  @Test
  void aConditionRaisesOnlyWhereSparksMust() {
    JoinQueries queries = queries();
    String unmatched =
        "SELECT l.id FROM a l JOIN b r ON l.id = r.id AND hash(l.t, r.t) / (l.id - 2000) <> 1";
    assertThat(names(queries.same(unmatched))).contains(BROADCAST);
    String matched = unmatched.replace("2000", "200");
    queries.same(matched);
    queries.same(matched.replace("JOIN", "ANTI JOIN"));
    assertThat(Outcome.of(queries.on, matched).error()).isEqualTo("DIVIDE_BY_ZERO");
    assertThat(queries.sameInOrder(matched + " LIMIT 5")).isNotEmpty();
    // Each row's first candidate matches, and its second would raise.
    String early = "SELECT l.id FROM a l SEMI JOIN b r ON (l.id + 1) / (1 - r.id) > 0";
    assertThat(names(queries.sameInOrder(early))).contains("KindlingBroadcastNestedLoopJoin");
  }

  @Test
  void aScalarSubqueryMayMatchOnce() {
    JoinQueries queries = queries();
    String sql = "SELECT id, (SELECT t FROM b WHERE b.id = a.k) FROM a";
    assertThat(names(queries.same(sql))).contains(BROADCAST);
    assertThat(Outcome.of(queries.on, sql.replace("b.id", "b.k")).error())
        .isEqualTo("SCALAR_SUBQUERY_TOO_MANY_ROWS");
  }

  @Test
  void sortsStayOnlyWhereTheOrderIsRead() {
    JoinQueries queries = queries(NO_BROADCAST, "spark.sql.shuffle.partitions=1");
    String join = "SELECT l.k, l.id, r.id FROM a l JOIN b r ON l.k = r.k";
    assertThat(names(queries.same(join + " SEMI JOIN b c ON l.k = c.k")))
        .contains(HASHED)
        .doesNotContain("Sort", "KindlingSort", "SortMergeJoin");
    for (String sql :
        List.of(
            join + " SORT BY l.k",
            join + " ORDER BY r.k",
            join + " LIMIT 50",
            join + " ANTI JOIN b c ON l.k = c.id + 300 SORT BY l.k",
            join.replace("r.id", "row_number() OVER (PARTITION BY l.k ORDER BY l.k)"))) {
      assertThat(names(queries.sameInOrder(sql))).as(sql).contains(HASHED);
    }
  }

  @Test
  void aMergeThatStaysInSparkGetsItsOrder() {
    JoinQueries queries =
        queries(
            NO_BROADCAST, "spark.sql.adaptive.enabled=false", "spark.sql.codegen.wholeStage=false");
    String sql = "SELECT l.id, r.id FROM a l LEFT JOIN b r ON l.k = r.k FULL JOIN b c ON l.k = c.k";
    SparkSession.setActiveSession(queries.off);
    SparkPlan stock = queries.off.sql(sql).queryExecution().executedPlan();
    SparkSession.setActiveSession(queries.on);
    SparkPlan mixed =
        new QueryPlanner(List.of(new ProjectRule(), new LowerJoinRule())).rewrite(stock);
    assertThat(mixed.treeString()).contains(HASHED, "SortMergeJoin");
    assertThat(mixed.executeCollect()).containsExactlyInAnyOrder(stock.executeCollect());
  }

  /** Declines full joins, as the planner does one that is not worth its transitions. */
  private static final class LowerJoinRule implements OperatorRule<SortMergeJoinExec> {
    @Override
    public Class<SortMergeJoinExec> target() {
      return SortMergeJoinExec.class;
    }

    @Override
    public Decision plan(SortMergeJoinExec node, RuleContext context) {
      return JoinKind.of(node.joinType()) == JoinKind.FULL_OUTER
          ? Decision.decline("it is the upper join")
          : new SortMergeJoinRule().plan(node, context);
    }
  }

  @Test
  void otherCollationsAreLeftToSpark() {
    String sql =
        "SELECT l.id, r.id FROM a l JOIN b r ON l.s COLLATE UTF8_LCASE = upper(r.s) COLLATE"
            + " UTF8_LCASE";
    assertThat(names(queries(NO_BROADCAST).same(sql))).contains("SortMergeJoin");
  }

  @Test
  void aSelectiveJoinFiltersTheJoinsBelowIt() {
    JoinQueries queries = queries();
    String sql =
        """
        SELECT /*+ BROADCAST(r, c) */ l.id, r.t, c.t FROM a l LEFT JOIN b r ON l.k = r.id
        JOIN (SELECT * FROM b WHERE id < 20) c ON l.id = c.k AND (r.v IS NULL OR r.v <> c.v)
        """;
    assertThat(sum(queries.same(sql), JoinPlan.FILTERED)).isGreaterThanOrEqualTo(2480);
    // The lower join raises for a row that the upper would drop, if its key is not null.
    String raising = sql.replace("l.k = r.id", "l.k = r.id AND r.id / (l.id % 100 - 50) < 9");
    assertThat(Outcome.of(queries.on, raising).error()).isEqualTo("DIVIDE_BY_ZERO");
  }

  @Test
  void skewedPartitionsAreStillSplit() {
    JoinQueries queries =
        queries(
            NO_BROADCAST,
            "spark.sql.shuffle.partitions=8",
            "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=1",
            "spark.sql.adaptive.skewJoin.skewedPartitionFactor=2",
            "spark.sql.adaptive.advisoryPartitionSizeInBytes=2000");
    String sql =
        "SELECT l.h, r.t FROM (SELECT IF(id % 9 > 0, 3, id) AS k, hash(id) AS h FROM range(0, 9000,"
            + " 1, 4)) l LEFT JOIN b r ON l.k = r.id";
    assertThat(names(queries.same(sql))).contains(HASHED + "(skew=true)");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void pruningReusesTheBroadcast(boolean adaptive, @TempDir Path parts) {
    JoinQueries queries = queries("spark.sql.adaptive.enabled=" + adaptive);
    queries
        .off
        .sql("SELECT id, id % 4 AS p FROM range(0, 40, 1, 1)")
        .write()
        .mode("overwrite")
        .partitionBy("p")
        .parquet(parts.toString());
    List<SparkPlan> plan =
        queries
            .table("f", parts)
            .same(
                "SELECT /*+ BROADCAST(b) */ f.id, b.t FROM f JOIN b ON f.p = b.id WHERE b.t = 'text"
                    + " 2'");
    assertThat(names(plan))
        .contains(BROADCAST, "SubqueryBroadcast", "ReusedExchange")
        .containsOnlyOnce("KindlingBroadcastExchange")
        .doesNotContain("BroadcastExchange");
    assertThat(plan)
        .filteredOn(
            node -> node instanceof FileSourceScanExec && node.metrics().contains("numPartitions"))
        .extracting(scan -> scan.longMetric("numPartitions").value())
        .containsExactly(1L);
  }

  @Test
  void aBroadcastKeepsSparksSizeLimit() {
    JoinQueries queries = queries("spark.sql.maxBroadcastTableSize=1000");
    String sql = "SELECT /*+ BROADCAST(r) */ * FROM a l JOIN b r ON l.k = r.k";
    queries.same(sql);
    assertThat(Outcome.of(queries.on, sql).error()).isNotNull();
  }
}
