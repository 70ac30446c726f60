package dev.kindling.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.Answer;
import dev.kindling.testing.LocalSpark;
import org.apache.spark.metrics.source.CodegenMetrics;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.FormattedMode$;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OneJobTest {
  private static final String BIG = "CAST('9e37' AS DECIMAL(38, 0))";

  private final SparkSession stock = LocalSpark.stock();
  private final SparkSession kindling = LocalSpark.session();

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        SELECT count(*), sum(id), avg(id), sum(1 / (id + 1)), stddev(id / 7), corr(id, id * id),
          first(id), last(id), max_by(id, id % 13), bit_xor(id), bool_or(id > 5),
          try_sum(id << 56), sum(id * 0.25), avg(id * 0.25), min(id) FILTER (WHERE id > 50)
        FROM range(0, 100, 1, 7)
        """,
        "SELECT count(*), sum(id), avg(id * 0.5) FROM range(0, 100, 1, 3) WHERE id < 0",
        "SELECT count(*), max(id) FROM range(0, 0, 1, 3)",
        "SELECT 'n=' || count(*), max(id) / 7, array(min(id), 3), max(id) FROM range(0, 9, 1, 2)",
        "SELECT id FROM range(20) WHERE id < (SELECT max(id) FROM range(0, 9, 1, 2))",
        // Each partition's sum fits, and the total does not.
        "SELECT sum(id + 5000000000000000000) FROM range(0, 2, 1, 2)",
        "SELECT sum(IF(id < 9, " + BIG + ", 0)) FROM range(0, 2, 1, 2)",
        "SELECT avg(IF(id < 9, " + BIG + ", 0)) FROM range(0, 2, 1, 2)",
        "SELECT sum(IF(id < 2, " + BIG + ", -" + BIG + ")) FROM range(0, 3, 1, 3)",
        "SELECT sum(IF(id < 9, " + BIG + ", 0)) FROM range(0, 4, 1, 2)",
        "SELECT 1 div min(id) FROM range(0, 9, 1, 2)",
        "SELECT max(1 div id) FROM range(0, 9, 1, 2)",
      })
  void theDriverMergesAsSparkDoes(String query) {
    assertThat(plan(query)).contains("DriverAggregate");
    assertThat(Answer.of(kindling, query)).isEqualTo(Answer.of(stock, query));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT max(id) FROM range(9) GROUP BY id % 2",
        "SELECT count(DISTINCT id % 3) FROM range(9)",
        "SELECT max(CAST(id AS STRING)) FROM range(9)",
        "SELECT approx_count_distinct(id) FROM range(9)",
        "SELECT max(id) + rand(1) FROM range(9)",
        "SELECT mine(max(id)) FROM range(9)",
        "SELECT count(*) FROM range(9) JOIN range(5) USING (id)",
        "SELECT sum(id * 0.5) FROM range(0, 9, 1, 1)",
        "SELECT max(id) FROM range(1000000000000)",
      })
  void otherAggregatesKeepSparksPlan(String query) {
    kindling.udf().register("mine", (UDF1<Long, Long>) value -> value, DataTypes.LongType);
    assertThat(plan(query)).contains("AdaptiveSparkPlan").doesNotContain("DriverAggregate");
  }

  @Test
  void aQueryIsOneJobAndASecondActionIsNone() {
    var query = kindling.sql("SELECT max(id) FROM range(0, 9, 1, 2)");
    assertThat(jobs(query::collectAsList)).isEqualTo(1);
    assertThat(jobs(query::collectAsList)).isZero();
    assertThat(jobs(() -> Answer.of(stock, "SELECT max(id) FROM range(0, 9, 1, 2)"))).isEqualTo(2);
  }

  @Test
  void aNewShapeOnKernelsCompilesNothing() {
    assertThat(compiledBy("SELECT min(id), max(id + 3), count(*), avg(id)")).isZero();
  }

  @Test
  void clientsShareTheClassOfAComputedResult() {
    compiledBy("SELECT max(id) * 3 - min(id)");
    ClassLoader client = new ClassLoader(getClass().getClassLoader()) {};
    long compiled =
        Utils.withContextClassLoader(client, () -> compiledBy("SELECT max(id) * 4 - min(id)"));
    assertThat(compiled).isZero();
  }

  private static long compiledBy(String select) {
    var session = LocalSpark.session("spark.kindling.tier=primitives");
    var plan = session.sql(select + " FROM range(0, 9, 1, 2)").queryExecution().executedPlan();
    long before = CodegenMetrics.METRIC_COMPILATION_TIME().getCount();
    assertThat(plan.executeCollect()).hasSize(1);
    return CodegenMetrics.METRIC_COMPILATION_TIME().getCount() - before;
  }

  @Test
  void theResultCanBeCachedAndReadAsAnRdd() {
    var query = kindling.sql("SELECT sum(id) AS total FROM range(0, 11, 1, 2)");
    assertThat(query.javaRDD().collect()).hasToString("[[55]]");
    query.cache();
    try {
      assertThat(query.selectExpr("total + 1").collectAsList()).hasToString("[[56]]");
    } finally {
      query.unpersist();
    }
  }

  @Test
  void explainShowsTheFunctions() {
    var execution = kindling.sql("SELECT max(id) FROM range(9)").queryExecution();
    assertThat(execution.explainString(FormattedMode$.MODULE$))
        .containsPattern("\\(\\d\\) KindlingDriverAggregate\\n.*\\n.*\\nFunctions \\[1]: \\[max");
  }

  private String plan(String query) {
    return kindling.sql(query).queryExecution().executedPlan().toString();
  }

  private int jobs(Runnable action) {
    int before = kindling.sparkContext().dagScheduler().numTotalJobs();
    action.run();
    return kindling.sparkContext().dagScheduler().numTotalJobs() - before;
  }
}
