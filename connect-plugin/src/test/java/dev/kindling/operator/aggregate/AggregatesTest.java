package dev.kindling.operator.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.plan.PlanReport;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every function in every step, against Spark. */
class AggregatesTest {
  private static final String FUSED = "spark.kindling.tier=fused";

  /**
   * Spark's radix sort moves a row for each null key, which changes what comes first in a group.
   */
  private static final String STABLE_SORT = "spark.sql.sort.enableRadixSort=false";

  private static final String TABLE =
      """
      (SELECT id, nullif(id % 7, 3) AS k, CAST(nullif(id * 31 % 101, 5) - 50 AS int) AS i, id * 7919 % 1009 - 500 AS l,
         CASE id % 97 WHEN 0 THEN NULL ELSE (id * 37 % 1013) / 7 - 60 END AS d, CAST(id % 53 / 3 AS float) AS f,
         CAST(nullif(id % 89, 1) / 4 - 9 AS decimal(12, 2)) AS m, CAST(id % 61 - 30 AS decimal(38, 0)) * 1234567890123456789012345BD AS w,
         CASE WHEN id % 11 > 0 THEN concat(repeat('é', CAST(id % 4 AS int)), id * 13 % 257) END AS s, nullif(id % 3, 2) = 0 AS b,
         make_ym_interval(0, CAST(id % 40 AS int)) AS ym, make_dt_interval(0, CAST(id % 40 AS int)) AS dt
       FROM range(0, 5000, 1, 2))
      """;

  private static final List<String> FAMILIES =
      List.of(
          "count(*), count(s), count(i, s), sum(i), sum(l), sum(d), sum(f), sum(m), sum(w),"
              + " sum(ym), try_sum(l), try_sum(dt)",
          "avg(i), avg(d), avg(m), avg(w), avg(ym), try_avg(dt), min(i), max(l), min(d), max(f),"
              + " min(m), max(w), min(b), bit_and(l), bit_or(i), bit_xor(i), bool_or(b),"
              + " count_if(b)",
          "min(s), max(CAST(s AS binary)), first(s), last(s, true), any_value(w), last(struct(i,"
              + " s)), max_by(s, i), min_by(array(l), d), max_by(m, s)",
          "var_samp(d), stddev_pop(i), skewness(d), kurtosis(d), covar_samp(d, i), corr(d, l),"
              + " regr_slope(d, i), regr_intercept(i, d), regr_r2(d, l), regr_sxx(d, i)",
          "count(*) FILTER (WHERE b), sum(100 div i) FILTER (WHERE i <> 0), first(i) FILTER (WHERE"
              + " l > 490), avg(m) FILTER (WHERE l > 9999), sum(m) FILTER (WHERE id > 4000)");

  @ParameterizedTest
  @ValueSource(strings = {"", "GROUP BY k", "WHERE l > 400 GROUP BY s, i", "WHERE l > 9999"})
  void functionsGiveSparksValues(String clauses) {
    for (String functions : FAMILIES) {
      assertRunsAsSpark("SELECT %s FROM %s %s".formatted(functions, TABLE, clauses), STABLE_SORT);
    }
  }

  /** Buffers that are equal to the bit let either step be Spark's. */
  @Test
  void partialBuffersAreSparks() {
    for (String functions : FAMILIES) {
      String sql = "SELECT %s FROM %s GROUP BY k".formatted(functions, TABLE);
      assertThat(buffers(LocalSpark.session(FUSED, "spark.sql.adaptive.enabled=false"), sql))
          .as(functions)
          .containsExactlyInAnyOrderElementsOf(
              buffers(LocalSpark.stock(STABLE_SORT, "spark.sql.adaptive.enabled=false"), sql));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT DISTINCT s, b, w, f FROM %s",
        "SELECT k, count(DISTINCT s), sum(m), max(s) FROM %s GROUP BY k",
        "SELECT count(DISTINCT s), sum(DISTINCT i) FILTER (WHERE b), avg(d) FROM %s",
        "SELECT k, s, grouping_id(), sum(d), last(i) FROM %s GROUP BY CUBE (k, s)",
        "SELECT k + 1, max(l) / 2, min(s) FROM %s GROUP BY k HAVING count(*) > 714",
        "SELECT array(k, i), count(*) FROM %s GROUP BY 1"
      })
  void distinctsAndGroupingSetsAreSparks(String query) {
    assertRunsAsSpark(query.formatted(TABLE));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"id % 1", "nullif(id % 5, 2)", "id div 900", "id * 7919 % 3001 * 1000003"})
  void sumsAreSparksHoweverManyGroupsABatchHas(String key) {
    for (String functions :
        List.of(
            "count(*), count(nullif(id % 7, 1)), sum(int(id) - 5000), avg(nullif(id % 11, 3)),"
                + " sum(cast(id - 7000 AS decimal(12, 2))), try_sum(id * 9000000000000), max(id)",
            "sum(id * 900000000000000)")) {
      assertRunsAsSpark(
          "SELECT %s, %s FROM range(0, 10000, 1, 1) WHERE id %% 13 <> 4 GROUP BY 1"
              .formatted(key, functions));
    }
  }

  /**
   * A sum that leaves 38 digits is lost where Spark keeps it in a row, and elsewhere may come back.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {"try_sum(w), try_avg(w * 0 + 1), try_avg(w)", "sum(w)", "sum(w), max(string(id))"})
  void decimalsOverflowWhereSparksDo(String functions) {
    for (String sign : List.of("id % 8 < 4", "id % 8 IN (0, 2, 4, 6, 7)")) {
      for (String clause : List.of("", "GROUP BY id > 99")) {
        assertRunsAsSpark(
            "SELECT %s FROM (SELECT id, if(%s, 1, -1) * 90000000000000000000000000000000000000BD AS w FROM range(0, 16, 1, 2)) %s"
                .formatted(functions, sign, clause));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "covar_pop(nullif(id, 0), 1 / id)",
        "avg(1 / id) FILTER (WHERE id > 0)",
        "count(nullif(id, 0), 1 / id)",
        "corr(id * 0, id)"
      })
  void anArgumentRaisesOnlyWhereSparkEvaluatesIt(String function) {
    assertRunsAsSpark("SELECT " + function + " FROM range(0, 9, 1, 2)");
  }

  @Test
  void aSortAggregateStillGivesItsGroupsInOrder() {
    String sql =
        "SELECT id * 7 % 11 AS k, min(string(id)) FROM range(0, 99, 1, 1) GROUP BY 1 ORDER BY 1";
    assertRunsAsSpark(sql);
  }

  @Test
  void oneCompleteStepOverSortedRowsIsSparks() {
    assertRunsAsSpark(
        "SELECT k, avg(m), last(i), stddev(d) FROM (SELECT * FROM %s CLUSTER BY k) GROUP BY k"
            .formatted(TABLE),
        STABLE_SORT,
        "spark.sql.execution.replaceHashWithSortAgg=true");
  }

  @Test
  void groupsComeInSparksOrder() {
    String sql = "SELECT nullif(id * 7 % 11, 3), count(*) FROM range(0, 99, 1, 3) GROUP BY 1";
    Outcome.of(LocalSpark.session(FUSED), sql)
        .assertSameInOrderAs(Outcome.of(LocalSpark.stock(), sql), sql);
  }

  @Test
  void aSignallingNanIsTheGreatestDouble(@TempDir Path folder) {
    String files = folder.resolve("doubles").toString();
    double nan = Double.longBitsToDouble(0x7FF0_0000_0000_0DEFL);
    LocalSpark.stock()
        .createDataset(List.of(nan, 1.0), Encoders.DOUBLE())
        .coalesce(1)
        .write()
        .parquet(files);
    Row extremes =
        LocalSpark.session(FUSED)
            .sql(
                "SELECT max(value), min(value) FROM parquet.`" + files + "` GROUP BY isnull(value)")
            .first();
    assertThat(extremes.getDouble(0)).isNaN();
    assertThat(extremes.getDouble(1)).isOne();
  }

  @Test
  void aBloomFilterIsSparksToTheBit() {
    String sql =
        "SELECT bloom(nullif(id * 7, 14), 100L, 4096L), bloom(CAST(NULL AS bigint), 9L, 64L) FROM"
            + " range(0, 99, 1, 2)";
    List<Outcome> outcomes = new ArrayList<>();
    for (SparkSession session : List.of(LocalSpark.stock(), LocalSpark.session(FUSED))) {
      session
          .sessionState()
          .functionRegistry()
          .createOrReplaceTempFunction(
              "bloom",
              all -> new BloomFilterAggregate(all.apply(0), all.apply(1), all.apply(2)),
              "scala_udf");
      outcomes.add(Outcome.of(session, sql));
    }
    outcomes.getLast().assertSameAs(outcomes.getFirst(), sql);
    assertThat(outcomes.getLast().error()).isNull();
    assertThat(PlanReport.of(outcomes.getLast().plan()).reasons()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bitmap_construct_agg(id) FROM range(9)                 | no kernel for bitmap_construct_agg
          max(array(id)) FROM range(9)                           | no kernel for max of ARRAY<BIGINT>
          first(1 / (id - 5)) FROM range(9)                      | could raise an error in a row that Spark does not
          sum(CAST(id AS decimal(38, 0))) FROM range(0, 9, 1, 1) | lets this sum outgrow 38 digits
          """)
  void whatIsDeclinedSaysWhy(String query, String reason) {
    Outcome outcome = Outcome.of(LocalSpark.session(FUSED), "SELECT " + query);
    assertThat(PlanReport.of(outcome.plan()).reasons()).anyMatch(each -> each.contains(reason));
  }

  private static void assertRunsAsSpark(String sql, String... settings) {
    SparkSession session = LocalSpark.session(settings);
    session.conf().set("spark.kindling.tier", "fused");
    Outcome outcome = Outcome.of(session, sql);
    assertThat(outcome.isValid()).as("%s: %s", sql, outcome).isTrue();
    outcome.assertSameAs(Outcome.of(LocalSpark.stock(settings), sql), sql);
    if (outcome.error() == null && !outcome.rows().isEmpty()) {
      String plan = outcome.plan().toString().split("== Initial Plan ==", -1)[0];
      assertThat(plan)
          .contains("KindlingAggregate")
          .doesNotContain("HashAggregate", "SortAggregate");
    }
  }

  static List<UnsafeRow> buffers(SparkSession session, String sql) {
    SparkPlan plan = session.sql(sql).queryExecution().executedPlan();
    SparkPlan partial = plan.find(ShuffleExchangeLike.class::isInstance).get().children().head();
    UnsafeProjection canonical = UnsafeProjection.create(partial.schema());
    return Stream.of(partial.executeCollect()).map(row -> canonical.apply(row).copy()).toList();
  }
}
