package dev.kindling.operator.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.Comparison;
import dev.kindling.testing.MemoryPressure;
import dev.kindling.testing.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowTest {
  private static final String WINDOW = "KindlingWindow";
  private static final String IN_SPARK = "tasksInSpark";

  /** Rows with nulls, and with no value so large that a sum overflows. */
  private static final String MODERATE = "id BETWEEN 8192 AND 9400";

  private static final List<String> AGGREGATES =
      List.of(
          "count(*)",
          "count(m)",
          "count(h, x)",
          "sum(y)",
          "sum(l)",
          "sum(z)",
          "sum(f)",
          "sum(p)",
          "sum(q)",
          "sum(w)",
          "sum(ym)",
          "sum(dt)",
          "sum(cast(p AS decimal(7, 2)))",
          "try_sum(j)",
          "avg(j)",
          "avg(z)",
          "avg(l * 9000)",
          "avg(p)",
          "avg(q)",
          "avg(w)",
          "avg(ym)",
          "avg(dt)",
          "avg(cast(p AS decimal(7, 2)))",
          "min(s)",
          "max(c)",
          "min(x)",
          "max(w)",
          "max(b)",
          "min_by(s, y)",
          "max_by(w, b)",
          "max_by(id, x) FILTER (WHERE b)",
          "bit_and(l | 4080)",
          "bit_or(y)",
          "bit_xor(h) FILTER (WHERE b)",
          "var_pop(z)",
          "var_samp(m)",
          "stddev_pop(p)",
          "stddev(f) FILTER (WHERE b)",
          "skewness(j)",
          "kurtosis(y)",
          "covar_pop(z, m)",
          "covar_samp(h, j)",
          "corr(id, id * id) FILTER (WHERE b)",
          "first(s)",
          "last(w)",
          "first(m, true)",
          "last(s, true)",
          "nth_value(s, 2)",
          "nth_value(m, 3) IGNORE NULLS",
          "first(array(h, y))",
          "sum(j) FILTER (WHERE b)",
          "last(h) FILTER (WHERE y > 0)");

  private static final List<String> PARTITIONS =
      List.of(
          "PARTITION BY k",
          "PARTITION BY c, b",
          "PARTITION BY id div 2",
          "PARTITION BY x",
          "PARTITION BY id div 9300");

  private static final Comparison SESSIONS = new Comparison();
  private static final Comparison LEGACY =
      new Comparison(
          "spark.sql.ansi.enabled=false", "spark.sql.session.timeZone=America/Los_Angeles");

  /** Run more with {@code -Dkindling.windows=N}. */
  @Test
  void aggregatesOverRandomFramesAreSparks() {
    Random random = new Random(1);
    for (int i = 0; i < Integer.getInteger("kindling.windows", 4); i++) {
      List<String> calls = new ArrayList<>();
      String window = PARTITIONS.get(i % PARTITIONS.size()) + " ORDER BY h" + direction(random);
      // Every other function in each query, so that all are soon seen.
      for (int call = i % 2; call < AGGREGATES.size(); call += 2) {
        calls.add(AGGREGATES.get(call) + " OVER (" + window + " " + frame(random) + ")");
      }
      assertOnKindling("SELECT id, " + String.join(", ", calls) + " FROM edge WHERE " + MODERATE);
    }
  }

  private static String direction(Random random) {
    return (random.nextBoolean() ? " DESC" : "")
        + (random.nextBoolean() ? " NULLS FIRST" : " NULLS LAST");
  }

  private static String frame(Random random) {
    List<String> bounds =
        List.of(
            "UNBOUNDED PRECEDING",
            "40 PRECEDING",
            "2 PRECEDING",
            "CURRENT ROW",
            "1 FOLLOWING",
            "25 FOLLOWING",
            "UNBOUNDED FOLLOWING");
    int lower = random.nextInt(bounds.size() - 1);
    int upper = random.nextInt(Math.max(1, lower), bounds.size());
    return (random.nextBoolean() ? "ROWS" : "RANGE")
        + " BETWEEN "
        + bounds.get(lower)
        + " AND "
        + bounds.get(upper);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"PARTITION BY k ORDER BY x DESC, c", "PARTITION BY f, s ORDER BY w", "ORDER BY b"})
  void ranksAndOffsetsAreSparks(String window) {
    String calls =
        Stream.of(
                "row_number()",
                "rank()",
                "dense_rank()",
                "percent_rank()",
                "cume_dist()",
                "ntile(7)",
                "ntile(500)",
                "lag(s)",
                "lead(w, 3)",
                "lag(i, -2, j)",
                "lead(s, 1, 'none')",
                "lag(c, 200, s)",
                "lag(m, 0) IGNORE NULLS",
                "lag(m, 2, -1) IGNORE NULLS",
                "lead(m, 2) IGNORE NULLS",
                "lead(5, 2147483647)",
                "min(z)",
                "max(f)")
            .map(call -> call + " OVER v")
            .collect(Collectors.joining(", "));
    assertOnKindling(
        "SELECT id, " + calls + " FROM edge WHERE id % 5 < 1 WINDOW v AS (" + window + ")");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "x|1.5|0.5",
        "f DESC|2|1",
        "p|0.5|100",
        "w DESC|9999999999999999999999999999|9999999999999999999999999999",
        "d DESC|30|400",
        "e|INTERVAL 13 MONTHS|INTERVAL 1 MONTH",
        "d|INTERVAL 2 DAYS|INTERVAL 90 DAYS",
        "ts|INTERVAL 1 MONTH|INTERVAL 1 MONTH",
        "nt DESC|INTERVAL 25 HOURS|INTERVAL 9000 HOURS",
        "y|100|100",
        "l DESC|5|5"
      })
  void rangesOfEveryTypeAreSparks(String key, String before, String after) {
    String window = "OVER (PARTITION BY c ORDER BY " + key + " RANGE BETWEEN ";
    // Without ANSI mode, the bounds of integers wrap around.
    Outcome outcome =
        LEGACY.assertSame(
            WINDOW,
            "SELECT id, sum(id) %1$s %2$s PRECEDING AND %3$s FOLLOWING), count(*) %1$s UNBOUNDED PRECEDING AND %2$s PRECEDING), min(id) %1$s %3$s FOLLOWING AND UNBOUNDED FOLLOWING) FROM edge WHERE id < 700"
                .formatted(window, before, after));
    assertThat(outcome.error()).isNull();
    assertThat(Comparison.metric(outcome, IN_SPARK)).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sum(l) OVER (ORDER BY l DESC)|ARITHMETIC_OVERFLOW",
        "sum(l) OVER (ORDER BY id ROWS CURRENT ROW)|",
        "try_sum(l) OVER (PARTITION BY k ORDER BY id)|",
        "sum(w) OVER (ORDER BY w DESC)|NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION",
        "avg(w) OVER (PARTITION BY id)|NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION",
        "sum(ym) OVER (ORDER BY ym DESC)|INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION",
        "corr(id, id div 4) OVER (ORDER BY id ROWS 2 PRECEDING)|DIVIDE_BY_ZERO",
        "count(*) OVER (ORDER BY i RANGE BETWEEN CURRENT ROW AND 5 FOLLOWING)|ARITHMETIC_OVERFLOW",
        "count(*) OVER (ORDER BY id RANGE BETWEEN CURRENT ROW AND 9223372036854775800 FOLLOWING)|"
      })
  void overflowsRaiseOnlyWhereSparksDo(String call, String error) {
    assertThat(
            SESSIONS
                .assertSame(WINDOW, "SELECT id, " + call + " FROM edge WHERE id < 1500")
                .error())
        .isEqualTo(error);
  }

  @Test
  void anUndefinedStatisticIsNaNOnRequest() {
    new Comparison("spark.sql.legacy.statisticalAggregate=true")
        .assertSame(
            WINDOW,
            "SELECT id, stddev(m) OVER v, skewness(m) OVER v, covar_samp(m, id) OVER v FROM edge"
                + " WHERE id < 300 WINDOW v AS (ORDER BY id ROWS 1 PRECEDING)");
  }

  @Test
  void sumsWrapAroundOrTurnNullWithoutAnsiMode() {
    Outcome wrapped =
        LEGACY.assertSame(
            WINDOW, "SELECT id, sum(l) OVER (ORDER BY id ROWS 3 PRECEDING) FROM edge");
    assertThat(Comparison.metric(wrapped, IN_SPARK)).isZero();
    LEGACY.assertSame(
        WINDOW, "SELECT id, sum(w) OVER (ORDER BY id ROWS 30 PRECEDING) FROM edge WHERE id < 500");
  }

  @ParameterizedTest
  @CsvSource({"hog(id), id, 1", "id, squeeze(id % 25000), 0"})
  void aPartitionMayOutgrowMemory(String below, String above, long tasksInSpark) {
    MemoryPressure.takeSpilledBytes();
    // Spark's evaluator, too, could not do without the memory that has been taken.
    Outcome outcome =
        new Comparison("spark.sql.windowExec.buffer.in.memory.threshold=50000")
            .assertSame(
                WINDOW,
                """
                SELECT *, %s FROM (
                  SELECT id, rank() OVER v, lag(s, 2) OVER v, sum(id) OVER (PARTITION BY g ORDER BY id ROWS 2 PRECEDING)
                  FROM (SELECT id, least(id div 3, 500) AS g, string(id) AS s FROM range(0, 40000, 1, 1) WHERE %s >= 0)
                  WINDOW v AS (PARTITION BY g ORDER BY id))\
                """
                    .formatted(above, below));
    assertThat(MemoryPressure.takeSpilledBytes()).isPositive();
    assertThat(Comparison.metric(outcome, IN_SPARK)).isEqualTo(tasksInSpark);
  }

  @Test
  void aPartitionThatIsBeingGatheredGivesWayToAnotherConsumer() {
    Outcome outcome =
        SESSIONS.assertSame(
            WINDOW,
            "SELECT id, sum(id) OVER (ORDER BY id) FROM range(0, 40000, 1, 1) WHERE squeeze(id %"
                + " 25000) >= 0");
    assertThat(Comparison.metric(outcome, IN_SPARK)).isEqualTo(1);
  }

  @Test
  void aRangeMayBeOfMonthsAndDays() {
    new Comparison("spark.sql.legacy.interval.enabled=true")
        .assertSame(
            WINDOW,
            "SELECT id, count(*) OVER (ORDER BY ts DESC RANGE INTERVAL 1 MONTH 2 DAYS PRECEDING)"
                + " FROM edge WHERE id < 300");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "row_number() OVER (PARTITION BY k ORDER BY s)",
        "rank() OVER (PARTITION BY x ORDER BY y DESC)",
        "dense_rank() OVER (PARTITION BY c ORDER BY b, y)",
        "rank() OVER (ORDER BY b DESC)"
      })
  void aGroupLimitKeepsTheRowsWithinTheRank(String call) {
    SESSIONS.assertSame(
        "KindlingWindowGroupLimit",
        "SELECT * FROM (SELECT id, " + call + " AS r FROM edge) WHERE r <= 3");
  }

  @Test
  void declinesWithTheCause() {
    SESSIONS.assertDeclined(
        "collect_list is not supported over a window",
        "SELECT collect_list(id) OVER () FROM range(3)");
    SESSIONS.assertDeclined(
        "min of type ARRAY<BIGINT> is not supported over a window",
        "SELECT min(array(id)) OVER () FROM range(3)");
    SESSIONS.assertDeclined(
        "partitioning by a value of type STRING COLLATE UTF8_LCASE is not supported",
        "SELECT count(*) OVER (PARTITION BY string(id) COLLATE UTF8_LCASE) FROM range(3)");
  }

  private void assertOnKindling(String sql) {
    Outcome outcome = SESSIONS.assertSame(WINDOW, sql);
    assertThat(outcome.error()).as(sql).isNull();
    assertThat(Comparison.metric(outcome, IN_SPARK)).as(sql).isZero();
  }
}
