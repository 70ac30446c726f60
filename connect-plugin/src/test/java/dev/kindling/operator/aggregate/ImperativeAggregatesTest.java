package dev.kindling.operator.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.Comparison;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.MemoryPressure;
import dev.kindling.testing.Outcome;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Collections, percentiles and sketches against Spark, to the bit and in its order. */
class ImperativeAggregatesTest {
  private static final String ONE_REDUCER = "spark.sql.shuffle.partitions=1";

  private final Comparison comparison = new Comparison(ONE_REDUCER);

  /** The last two have enough groups for Spark to fall back to sorting, in both steps. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "WHERE id % 5 = 0",
        "WHERE id + 1 < 0",
        "WHERE id % 7 < 2 GROUP BY id * 31 % 301",
        "WHERE id % 7 = 2 GROUP BY c, k"
      })
  void functionsGiveSparksValuesForEveryType(String clauses) {
    String scalars = "b y h i l f x p w d ts ym dt s";
    String nested = "binary(s) array(i,j) struct(s,w) array(x,f)";
    for (String functions :
        List.of(
            each("collect_list(%s)", scalars + " " + nested + " map(id,s) NULL"),
            each("collect_set(%s)", scalars + " " + nested),
            each(
                    "approx_count_distinct(%s, 0.2)",
                    scalars + " " + nested + " collate(s,'UTF8_LCASE')")
                + ", collect_list(s) RESPECT NULLS, collect_set(x) RESPECT NULLS,"
                + " collect_set(s) RESPECT NULLS, collect_list(100 div k) FILTER (WHERE k <> 0)",
            each("percentile_approx(%s, array(0.5, 0, 0.97), 40)", "y h i l f x p w d ts nt ym dt")
                + ", percentile_approx(z, 0.3), first(id), last(s, true), max_by(id, y), sum(id /"
                + " 7), stddev(id / 7), corr(id / 7, id % 13 + id), count(*)",
            "median(i), percentile(p, array(0.1, 0.7), id), mode(y), mode(s), listagg(c, '-'),"
                + " listagg(s) WITHIN GROUP (ORDER BY k DESC, id), hll_sketch_agg(s),"
                + " theta_sketch_agg(l), histogram_numeric(k, 4), approx_top_k(c, 2, 10)")) {
      assertSame("SELECT %s FROM edge %s".formatted(functions, clauses));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT c, sort_array(collect_list(DISTINCT k)), size(collect_set(s)), approx_count_distinct(i, 0.02),"
            + " median(j) FROM edge GROUP BY c ORDER BY c",
        "SELECT approx_count_distinct(c, 0.3), approx_count_distinct(id) FILTER (WHERE b) FROM edge GROUP BY k ORDER BY k",
        "SELECT collect_list(k <> 0 AND 1 / k > 0), collect_set(k <> 0 AND 1 / k > 0.1) FROM edge",
        "SELECT percentile(id, 0.5, k) FROM edge",
        "SELECT collect_set(1 / k) FROM edge"
      })
  void distinctsFiltersAndErrorsAreSparks(String sql) {
    comparison.assertSame("KindlingAggregate", sql);
  }

  @Test
  void withoutObjectHashingNothingFallsBack() {
    new Comparison(ONE_REDUCER, "spark.sql.execution.useObjectHashAggregateExec=false")
        .assertSame(
            "KindlingAggregate",
            "SELECT collect_list(s), collect_set(i), mode(y) FROM edge GROUP BY id % 200");
  }

  /** A summary is compressed after each 50,000 values, and again when two are merged. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "id * 7919 % 3001",
        "CASE id % 9973 WHEN 0 THEN double('NaN') WHEN 1 THEN -0D WHEN 2 THEN 0D ELSE xxhash64(id) / 1e9 END"
      })
  void aLargeSummaryIsSparksToTheBit(String value) {
    String sql =
        "SELECT percentile_approx(%1$s, array(0.01, 0.5, 0.95)), percentile_approx(%1$s, 0.7, 30), collect_list(nullif(id %% 5, 0)),"
            + " approx_count_distinct(%1$s) FROM range(0, 230000, 1, 2)";
    sql = sql.formatted(value);
    assertSame(sql);
    assertThat(AggregatesTest.buffers(session(), sql))
        .isEqualTo(
            AggregatesTest.buffers(LocalSpark.stock("spark.sql.adaptive.enabled=false"), sql));
  }

  /** A set's buffer has its elements in another order than Spark's, which must not show. */
  @Test
  void sparkMergesKindlingsBuffers() {
    String sql =
        "SELECT string(percentile_approx(p, 0.5)), collect_set(s), collect_set(x), collect_set(w),"
            + " collect_list(struct(i, s)), approx_count_distinct(s), mode(k) FROM edge GROUP BY c";
    assertThat(comparison.assertSame("KindlingAggregate", sql).plan().toString())
        .containsPattern("ObjectHashAggregate.*\n(.*\n)*.*KindlingAggregate");
  }

  @Test
  void kindlingMergesSparksBuffers() {
    comparison.assertSame(
        "KindlingAggregate",
        "SELECT first(1 / (id + 1)), percentile_approx(p, 0.5), collect_set(s), collect_set(x), collect_set(w),"
            + " collect_list(struct(i, s)), approx_count_distinct(s), mode(k) FROM edge GROUP BY c");
  }

  /** Each group has rows before the fallback, before the spill and after it. */
  @Test
  void aStepThatIsRefusedMemorySpillsAndChangesNoValue() {
    MemoryPressure.takeSpilledBytes();
    comparison.assertSame(
        "KindlingAggregate",
        """
        SELECT k, xxhash64(collect_list(repeat(string(id), 20)), collect_set(id * 77 % 5000), percentile_approx(id / 7, 0.4, 10),
          approx_count_distinct(id), median(id), listagg(string(id % 9)), first(id), sum(id / 7)), theta_sketch_estimate(theta_sketch_agg(id))
        FROM (SELECT id, hog(id) % 300 AS k FROM range(0, 30000, 1, 1)) GROUP BY k
        """);
    assertThat(MemoryPressure.takeSpilledBytes()).isPositive();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          approx_count_distinct(i, 0.005) FROM edge            | no kernel for approx_count_distinct with a relative deviation below 0.01
          count_min_sketch(i, 0.0001D, 0.9D, 1) FROM edge GROUP BY b | count_min_sketch keeps more than 16 KB for each group, however small
          percentile(i, 0.5, 9 div (id + 1)) FROM edge       | the argument of percentile could raise an error in a row that Spark does not evaluate it for
          """)
  void whatIsDeclinedSaysWhy(String query, String reason) {
    comparison.assertDeclined(reason, "SELECT " + query);
  }

  private void assertSame(String sql) {
    Outcome outcome = comparison.assertSame("KindlingAggregate", sql);
    assertThat(outcome.error()).as(sql).isNull();
    assertThat(outcome.plan().toString().split("== Initial Plan ==", -1)[0])
        .doesNotContain("HashAggregate");
  }

  private static SparkSession session() {
    return LocalSpark.session("spark.kindling.tier=primitives", "spark.sql.adaptive.enabled=false");
  }

  private static String each(String call, String arguments) {
    return Stream.of(arguments.split(" ")).map(call::formatted).collect(Collectors.joining(", "));
  }
}
