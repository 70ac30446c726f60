package dev.kindling.rowpath.slots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.Answer;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.FormattedMode$;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Everything but the generated source sees a slot's value. */
class RealValuesTest {
  private static final String ADAPTIVE = "spark.sql.adaptive.enabled=";

  private final SparkSession stock = Fixture.stock();
  private final SparkSession slotted = Fixture.slotted();

  @Test
  void planTextIsSparks() {
    String query =
        """
        SELECT i % 7, n IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11), 6 * 7 + i, id, input_file_name()
        FROM (SELECT * FROM t WHERE x > 1.5D AND text < 'a' LIMIT 9) JOIN range(5, 50) ON id = l + 3
        """;
    String plan = explain(Fixture.slotted(ADAPTIVE + false), query);
    assertThat(plan)
        .contains("(i + 42)")
        .isEqualTo(explain(Fixture.stock(ADAPTIVE + false), query));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT i + 2147483647 FROM t WHERE i = 5",
        "SELECT i div 0 FROM t",
        "SELECT i % 0 FROM t",
        "SELECT (l - 9223372036854775807 - 1) div -1 FROM t",
        "SELECT element_at(array(i), 3) FROM t",
        "SELECT (l + 9223372036854775807) % 7 FROM t WHERE i = 5",
      })
  void errorsAreSparks(String query) {
    List<String> error = Answer.of(slotted, query);
    assertThat(error.getFirst()).startsWith("raises");
    assertThat(error).isEqualTo(Answer.of(stock, query));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        // These functions read an argument's value when their code is generated.
        """
        SELECT round(x, 1), bround(i, -1), date_format(ts, 'mm:ss'), trunc(d, 'MONTH'),
          text LIKE '1_3', regexp_replace(text, '1', 'x'), sha2(text, 256), rand(7),
          format_number(x, 2), to_char(i, '999'), sort_array(array(i, 5), false) FROM t
        """,
        "SELECT percentile(i, 0.25D), approx_percentile(i, 0.5D, 100) FROM t",
        "SELECT nth_value(i, 3) OVER w, lead(n, 2, 7) IGNORE NULLS OVER w FROM t"
            + " WINDOW w AS (ORDER BY l)",
        // Equal hashes must not make these one subexpression.
        "SELECT (i + 1) * 2, (i + 2) * 2, (i + 1) * 2, x * 0.0D, x * -0.0D, i % 3, i % 4 FROM t",
        // A limit stops a range before the row that would raise.
        "SELECT sum(q) FROM (SELECT 1 div (1500 - id) AS q FROM range(0, 3000, 1, 1) LIMIT 9)",
        "SELECT id, spark_partition_id() FROM range(50, -53, -7, 4)",
        "SELECT k, count(*) FROM (SELECT /*+ REPARTITION(3, k) */ i % 5 AS k FROM t UNION ALL"
            + " SELECT /*+ REPARTITION(3, k) */ i % 3 AS k FROM t) GROUP BY k",
      })
  void answersAreSparks(String query) {
    assertThat(Answer.of(slotted, query))
        .noneMatch(row -> row.startsWith("raises"))
        .isEqualTo(Answer.of(stock, query));
  }

  @Test
  void aNonZeroDivisorIsNotChecked() {
    String query = "SELECT n % 7, n div 7, pmod(n, 7) FROM t";
    var plan = slotted.sql(query).queryExecution().executedPlan();
    assertThat(org.apache.spark.sql.execution.debug.package$.MODULE$.codegenString(plan))
        .contains("multiplyHigh")
        .doesNotContain("ByZeroError");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void onlyEqualExchangesAreReused(boolean adaptive) {
    var session = Fixture.slotted(ADAPTIVE + adaptive);
    String branch = "SELECT g, sum(i %% %d) FROM t WHERE i > %d GROUP BY g";
    String first = branch.formatted(5, 1) + " UNION ALL ";
    assertThat(checkedPlan(session, first + branch.formatted(5, 1))).contains("ReusedExchange");
    assertThat(checkedPlan(session, first + branch.formatted(6, 1))).doesNotContain("Reused");
    assertThat(checkedPlan(session, first + branch.formatted(5, 2))).doesNotContain("Reused");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void onlyEqualSubqueriesAreReused(boolean adaptive) {
    var session =
        Fixture.slotted(
            ADAPTIVE + adaptive,
            "spark.sql.optimizer.excludedRules=org.apache.spark.sql.catalyst.optimizer.MergeSubplans");
    String query =
        "SELECT (SELECT max(i + 1) FROM t) + i, (SELECT max(i + %d) FROM t) - i FROM t WHERE i < 3";
    assertThat(checkedPlan(session, query.formatted(1))).contains("ReusedSubquery");
    assertThat(checkedPlan(session, query.formatted(2))).doesNotContain("Reused");
  }

  @Test
  void aCachedQueryMatchesItsOwnValueOnly() {
    String query = "SELECT i + 1 AS k FROM t WHERE i < ";
    var cached = slotted.sql(query + 5).cache();
    try {
      assertThat(explain(slotted, query + 5)).contains("InMemoryRelation");
      assertThat(explain(slotted, query + 6)).doesNotContain("InMemoryRelation");
      assertThat(Answer.of(slotted, query + 5)).hasSize(5);
      assertThat(Answer.of(slotted, query + 6)).hasSize(6);
    } finally {
      cached.unpersist();
    }
  }

  @Test
  void parquetIsPrunedByRealValues(@TempDir Path folder) {
    stock.sql("SELECT i, g FROM t").write().partitionBy("g").parquet(folder + "/p");
    String table = "parquet.`%s/p`".formatted(folder);
    assertThat(checkedPlan(slotted, "SELECT i FROM %s WHERE g = 3 AND i > 40".formatted(table)))
        .containsPattern("PartitionFilters: .*= 3\\)")
        .contains("GreaterThan(i,40)");

    // Dynamic pruning works only if it finds the join's broadcast again.
    String join =
        "SELECT /*+ BROADCAST(t) */ p.i FROM " + table + " p JOIN t ON p.g = t.i + 1 AND t.l < 2";
    for (boolean adaptive : List.of(true, false)) {
      assertThat(checkedPlan(Fixture.slotted(ADAPTIVE + adaptive), join))
          .contains("IN dynamicpruning", "ReusedExchange");
    }
  }

  /** Runs the query, compares its rows with Spark's, and returns the plan that ran. */
  private String checkedPlan(SparkSession session, String sql) {
    SparkSession.setActiveSession(session);
    var query = session.sql(sql);
    assertThat(query.collectAsList().stream().map(Object::toString).sorted())
        .isNotEmpty()
        .isEqualTo(Answer.of(stock, sql));
    return query.queryExecution().explainString(FormattedMode$.MODULE$);
  }

  /** The plan in both its forms, without the numbers that differ from run to run. */
  private static String explain(SparkSession session, String sql) {
    SparkSession.setActiveSession(session);
    var execution = session.sql(sql).queryExecution();
    String text = execution.executedPlan() + execution.explainString(FormattedMode$.MODULE$);
    return text.replaceAll("(?s)#\\d+|plan_id=\\d+|== Extended Information.*", "").strip();
  }
}
