package dev.kindling.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.kernels.Tier;
import dev.kindling.operator.OperatorRules;
import dev.kindling.testing.Edge;
import dev.kindling.testing.Edge.Source;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the rule takes and declines, and how a user sees that. */
class PlanningTest {
  private static final String FUSED = "spark.kindling.tier=fused";

  private static final String CHEAP =
      "SELECT pos FROM (SELECT k ^ 1 AS v, k ^ 2 AS w, s FROM edge),"
          + " LATERAL variant_explode(to_variant_object(array(v, w)))";

  private final SparkSession auto = Edge.session(Source.CACHE);

  @Test
  void explainShowsOperatorsHashesAndReasonsBeforeTheQueryRuns() {
    String sql = "SELECT max(weekofyear(d)), max(soundex(s)) FROM edge WHERE k > 3";
    String hash = operators(auto, sql).getFirst().hash();

    assertThat(auto.sql("EXPLAIN " + sql).first().getString(0))
        .contains("shape=" + hash, "KindlingAggregate", "KindlingExchange")
        .contains("runs Spark's code for soundex(")
        .contains("no kernel for soundex");
    assertThat(auto.sql("EXPLAIN FORMATTED " + sql).first().getString(0)).contains("shape=" + hash);
  }

  @Test
  void aFilterAndAnAggregateAreOneOperator() {
    assertThat(report(auto, "SELECT count(*), max(year(d)) FROM edge WHERE k = 3"))
        .singleElement()
        .satisfies(entry -> assertThat(entry.operator()).isEqualTo("KindlingAggregate"));
  }

  @Test
  void aFunctionWithNoKernelCostsOnlyItsOwnConjunctOrArgument() {
    String sql =
        "SELECT c, sum(p * q), max(sinh(k)) FROM edge WHERE year(d) > 3 AND ascii(s) > 0 GROUP BY c";
    assertThat(report(auto, sql))
        .allMatch(entry -> entry.operator().startsWith("Kindling"))
        .anyMatch(entry -> entry.shape() != null && entry.shape().contains("year"))
        .filteredOn(entry -> entry.reason() != null)
        .extracting(PlanReport.Entry::reason)
        .containsExactlyInAnyOrder("no kernel for ascii", "no kernel for sinh");
  }

  @Test
  void aFilterWithNoKernelStaysInSparkWhereNothingAboveGains() {
    assertThat(report(auto, "SELECT k FROM edge WHERE sinh(id) > 0"))
        .isNotEmpty()
        .noneMatch(entry -> entry.operator().startsWith("Kindling"));
  }

  @Test
  void stringsAndZonesStayOutOfTheShape() {
    String sql =
        "SELECT sum(p * %s) FROM edge WHERE s LIKE '%s' AND c IN (%s) AND"
            + " hour(from_utc_timestamp(ts, '%s')) = 3";
    assertThat(
            operators(auto, sql.formatted("1.5", "a%b%c", "'A', 'B'", "Europe/Rome"))
                .getFirst()
                .hash())
        .isEqualTo(
            operators(auto, sql.formatted("2.5", "_x", "'C', 'D', 'E'", "Asia/Tokyo"))
                .getFirst()
                .hash());
  }

  @Test
  void constantsAndColumnsStayOutOfTheShape() {
    String hash = operators(auto, "SELECT date_add(d, 7), year(d) FROM edge").getFirst().hash();

    assertThat(operators(auto, "SELECT date_add(e, 30), year(e) FROM edge").getFirst().hash())
        .isEqualTo(hash);
    assertThat(operators(auto, "SELECT date_add(e, 30), year(d) FROM edge").getFirst().hash())
        .isNotEqualTo(hash);
  }

  @Test
  void aCheapProjectionIsDeclinedUnlessATierIsPinned() {
    assertThat(report(auto, CHEAP))
        .anySatisfy(entry -> assertThat(entry.reason()).startsWith("too cheap"));
    assertThat(operators(Edge.session(Source.CACHE, FUSED), CHEAP)).hasSize(1);
  }

  @Test
  void aCheapProjectionIsTakenWhereKindlingWritesItsRows() {
    assertThat(operators(auto, "SELECT k + 1 FROM edge")).hasSize(1);
  }

  @Test
  void anOutputTooBigForAMethodLeavesTheOthersOnKernels() {
    String huge =
        IntStream.range(0, 120)
            .mapToObj(n -> "add_months(date_add(d, " + n + "), k)")
            .collect(Collectors.joining(", ", "greatest(", ")"));
    String sql =
        "SELECT max(" + huge + "), max(weekofyear(d)) FROM edge WHERE id BETWEEN 4096 AND 4200";

    assertThat(report(auto, sql))
        .anySatisfy(entry -> assertThat(entry.shape()).contains("week_of_year"))
        .anySatisfy(entry -> assertThat(entry.reason()).startsWith("too big for one method"));
    Outcome.of(auto, sql).assertSameAs(Outcome.of(Edge.stock(), sql), sql);
  }

  @Test
  void requireFailsWithTheReasons() {
    SparkSession strict = Edge.session(Source.PARQUET, "spark.kindling.mode=require");

    assertThatThrownBy(
            () -> strict.sql("SELECT upper(s), k + 1 FROM edge WHERE sinh(p) > 1").collectAsList())
        .hasMessageContaining("spark.kindling.mode is require")
        .hasMessageContaining("no kernel for sinh");
    assertThat(strict.sql("SELECT 'a', k + 1 FROM edge WHERE id = 3 ORDER BY 2").collectAsList())
        .hasSize(1);
  }

  @Test
  void requireLetsShowDisplayWhatKernelsComputed() {
    SparkSession strict = Edge.session(Source.PARQUET, "spark.kindling.mode=require");
    var frame =
        (org.apache.spark.sql.classic.Dataset<Row>)
            strict.sql("SELECT id * 1234, s FROM edge WHERE id = 3");

    assertThat(frame.showString(20, 20, false)).contains("3702");
  }

  @Test
  void requireLetsTheStatusTablesBeAggregated() {
    SparkSession strict = Edge.session(Source.PARQUET, "spark.kindling.mode=require");

    assertThat(strict.sql("SELECT count(*) FROM kindling_shapes()").collectAsList()).hasSize(1);
    assertThat(
            strict.sql("SELECT name, sum(value) FROM kindling_stats() GROUP BY 1").collectAsList())
        .isNotEmpty();
  }

  @Test
  void offLeavesSparksPlan() {
    assertThat(plan(Edge.stock(FUSED), "SELECT max(year(d)) FROM edge").toString())
        .doesNotContain("Kindling");
    assertThat(operators(Edge.stock(FUSED), "SELECT max(year(d)) FROM edge")).isEmpty();
  }

  @Test
  void equalBranchesShareAnExchangeAndDifferentConstantsDoNot() {
    SparkSession session = Edge.session(Source.PARQUET, FUSED, "spark.sql.adaptive.enabled=false");
    String branch = "(SELECT /*+ REPARTITION(3) */ k * %d AS v FROM edge)";

    assertThat(plan(session, (branch + " UNION ALL " + branch).formatted(2, 2)).toString())
        .contains("KindlingProject", "ReusedExchange");
    assertThat(plan(session, (branch + " UNION ALL " + branch).formatted(2, 3)).toString())
        .doesNotContain("ReusedExchange");
  }

  @Test
  void nestedColumnsPassThroughAFilter(@TempDir Path folder) {
    String files = folder.resolve("nested").toString();
    LocalSpark.stock()
        .sql(
            "SELECT id, named_struct('a', id, 'b', named_struct('c', cast(id AS string))) AS s,"
                + " array(id, NULL) AS a, map(id, 'x') AS m, parse_json(cast(id AS string)) AS v,"
                + " cast(cast(id AS string) AS binary) AS b FROM range(0, 3000, 1, 1)")
        .write()
        .parquet(files);
    String sql = "SELECT id * 2, s, a, m, v, b FROM parquet.`" + files + "` WHERE id % 7 = 3";
    String expected = LocalSpark.stock().sql(sql).toJSON().collectAsList().toString();
    SparkSession session = LocalSpark.session(FUSED);

    assertThat(operators(session, sql)).hasSize(1);
    assertThat(session.sql(sql).toJSON().collectAsList().toString()).isEqualTo(expected);
  }

  @Test
  void aNewConstantMakesNoClassOnAnyTier() {
    // Reading the counters compiles two classes of its own, once.
    assertThat(stats(auto)).containsKey("janino_classes");
    for (Tier tier : Tier.values()) {
      SparkSession session = Edge.session(Source.CACHE, "spark.kindling.tier=" + tier);
      String sql =
          "SELECT count(*), max(add_months(d, %d)) FROM edge WHERE id >= 4096 AND k %% %d = 1";
      session.sql(sql.formatted(1, 2)).collectAsList();
      Map<String, Long> before = stats(session);
      for (int n = 3; n < 6; n++) {
        session.sql(sql.formatted(n, n + 1)).collectAsList();
      }
      Map<String, Long> after = stats(session);

      assertThat(after.get("rows_" + tier)).isGreaterThan(before.get("rows_" + tier));
      assertThat(after)
          .as(tier.toString())
          .containsEntry("classes_emitted", before.get("classes_emitted"))
          .containsEntry("janino_classes", before.get("janino_classes"));
    }
  }

  @Test
  void theShapeTableShowsNoConstantAndNoNameAndStaysCurrent() {
    SparkSession session = Edge.session(Source.CACHE, FUSED);
    String sql = "SELECT max(secret ^ 987654) FROM (SELECT k AS secret FROM edge)";
    Dataset<Row> mine =
        session
            .sql("SELECT * FROM kindling_shapes()")
            .where("hash = '" + operators(session, sql).getFirst().hash() + "'");
    mine.createOrReplaceTempView("mine");
    session.sql(sql).collectAsList();
    long hits = session.table("mine").first().<Long>getAs("hits");
    session.sql(sql).collectAsList();

    Row row = session.table("mine").first();
    assertThat(row.<Long>getAs("hits")).isGreaterThan(hits);
    assertThat(row.toString())
        .contains("bit_xor")
        .doesNotContain("987654")
        .doesNotContain("secret");
  }

  private static Map<String, Long> stats(SparkSession session) {
    return session.sql("SELECT * FROM kindling_stats()").collectAsList().stream()
        .collect(Collectors.toMap(row -> row.getString(0), row -> row.getLong(1)));
  }

  private static List<PlanReport.Entry> operators(SparkSession session, String sql) {
    return report(session, sql).stream().filter(entry -> entry.hash() != null).toList();
  }

  private static List<PlanReport.Entry> report(SparkSession session, String sql) {
    return OperatorRules.PLANNER.report(plan(session, sql)).entries();
  }

  private static SparkPlan plan(SparkSession session, String sql) {
    return session.sql(sql).queryExecution().executedPlan();
  }
}
