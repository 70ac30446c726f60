package dev.kindling.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindling.testing.Edge;
import dev.kindling.testing.Edge.Source;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What differs between Spark's releases, against stock Spark of the same release. The part {@code
 * releases} of {@code .ci/full} runs it on each.
 */
class DifferencesTest {

  @Test
  void thisIsTheSparkThatWasAskedFor() {
    assertThat(LocalSpark.session().version())
        .startsWith(System.getProperty("kindling.spark", "4.2."));
  }

  /** It is made by reflection, which {@link LinkageIT} cannot check. */
  @Test
  void aStandaloneTaskHasOneCore() {
    SparkEnv env = LocalSpark.session().sparkContext().env();
    Properties properties = new Properties();
    properties.setProperty("key", "value");
    TaskContext task = TaskContexts.standalone(env, properties);
    assertThat(Linkage.faultsOfReflection()).isEmpty();
    assertThat(task.cpus()).isOne();
    assertThat(task.getLocalProperty("key")).isEqualTo("value");
    assertThat(task.taskAttemptId())
        .isNegative()
        .isNotEqualTo(TaskContexts.standalone(env, properties).taskAttemptId());
  }

  @ParameterizedTest
  @ValueSource(strings = {"ceil", "floor"})
  void aDoubleBeyondALongSaturatesOrRaises(String function) {
    for (String value :
        List.of("9223372036854775808D", "-9223372036854775808D", "-1e19", "double('NaN')")) {
      String sql = "SELECT %s(%s + id) FROM range(20)".formatted(function, value);
      assertSame(sql, "KindlingProject");
    }
    assertSame(
        "SELECT %s(1e19 * id) FROM range(20)".formatted(function),
        "KindlingProject",
        "spark.sql.ansi.enabled=false");
  }

  /** Havana's clocks passed midnight twice on 1 November 2020, and skipped it on 1 April 2012. */
  @Test
  void aMonthStartsAtOneOfTwoMidnights() {
    assertSame(
        "SELECT id, date_trunc('month', timestamp_seconds(1604100000 + id * 1800)),"
            + " date_trunc('quarter', timestamp_seconds(1333200000 + id * 1800)) FROM range(200)",
        "KindlingProject",
        "spark.sql.session.timeZone=America/Havana");
  }

  /** The square of the mean overflows, so a merge with an empty buffer can give NaN. */
  @Test
  void momentsMergeWithAnEmptyBuffer() {
    assertSame(
        "SELECT id % 3, var_pop(v), kurtosis(v), covar_pop(v, v), corr(v, id) FROM"
            + " (SELECT id, if(id < 10, 1e200, NULL) AS v FROM range(0, 20, 1, 2)) GROUP BY 1",
        "KindlingAggregate");
  }

  @Test
  void aSplitJoinConditionRaisesAsSparksDoes() {
    assertSame(
        "SELECT a.id, b.id FROM range(9) a LEFT JOIN range(5, 9) b ON a.id = b.id AND 8 div a.id > 0",
        "Kindling",
        "spark.sql.join.splitStreamedSideJoinCondition=true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "optimizer.singleTaskExecution.enabled",
        "execution.bypassPartialAggregation",
        "shuffle.spreadNullJoinKeys.enabled",
        "files.archive.reader.enabled"
      })
  void aFeatureThatIsOffByDefaultChangesNoAnswer(String setting) {
    assumeTrue(SparkRelease.CURRENT != SparkRelease.V4_2);
    for (String sql :
        List.of(
            "SELECT c, b, count(*), max(i), sum(k) FROM edge WHERE id > 99 GROUP BY ROLLUP (c, b)",
            "SELECT /*+ MERGE(b) */ a.id, b.id FROM edge a LEFT JOIN edge b ON a.l = b.id ORDER BY 1, 2")) {
      assertSame(sql, "Kindling", "spark.sql." + setting + "=true");
    }
  }

  @Test
  void nanosecondsStayInSpark(@TempDir Path folder) {
    assumeTrue(SparkRelease.CURRENT != SparkRelease.V4_2);
    String on = "spark.sql.timestampNanosTypes.enabled=true";
    LocalSpark.stock(on)
        .sql(
            "SELECT id, cast('2020-01-01 00:00:00.12345678' || id % 7 AS timestamp_ntz(9)) AS t FROM range(50)")
        .write()
        .parquet(folder.resolve("t").toString());
    assertSame(
        "SELECT string(t), year(t), sum(n) FROM (SELECT t, id * 3 AS n FROM parquet.`%s`) GROUP BY t UNION ALL SELECT 'a', 1, max(id + 1) FROM range(9)"
            .formatted(folder.resolve("t")),
        "Kindling",
        on);
    String scan = "SELECT * FROM parquet.`%s`".formatted(folder.resolve("t"));
    assertThat(LocalSpark.session(on).sql(scan).queryExecution().executedPlan().executeCollect())
        .hasSize(50);
    assertSame(
        "SELECT id, rank() OVER (ORDER BY cast(timestamp_seconds(id * 2) AS timestamp_ltz(9))) FROM range(9)",
        "+- Window",
        on);
  }

  private static void assertSame(String sql, String operator, String... settings) {
    Outcome expected = Outcome.of(Edge.stock(settings), sql);
    SparkSession spark = Edge.session(Source.PARQUET, settings);
    spark.conf().set(Settings.TIER, "fused");
    Outcome actual = Outcome.of(spark, sql);
    actual.assertSameAs(expected, sql);
    if (actual.error() == null) {
      assertThat(actual.plan().toString()).contains(operator);
    }
  }
}
