package dev.kindling.onejob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.exec.Budget;
import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import dev.kindling.testing.Answer;
import dev.kindling.testing.LocalSpark;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.metrics.source.CodegenMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Observation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.FormattedMode$;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.apache.spark.util.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OneJobTest {
  private static final String BIG = "CAST('9e37' AS DECIMAL(38, 0))";
  private static final String ON = Settings.ONE_JOB_MAX_ROWS + "=500000";
  private static final String FACTS =
      "(SELECT id, id % 7 AS k, 1 / (id + 1) AS x, 's' || id % 3 AS s FROM range(0, 3000, 1, 3))";
  private static final String KEYS = "(SELECT id AS k, 'n' || id % 4 AS n FROM range(2, 9, 1, 2))";
  private static final String PANEL =
      "SELECT n, sum(id) t FROM %s JOIN %s USING (k) GROUP BY n ORDER BY t".formatted(FACTS, KEYS);

  private final SparkSession stock = LocalSpark.stock();
  private final SparkSession kindling = LocalSpark.session(ON);

  @ParameterizedTest
  @ValueSource(
      strings = {
        // A floating sum shows whether each partition is still added up by itself.
        "SELECT s, sum(x), first(id), collect_list(id)[5] FROM $F GROUP BY s ORDER BY s",
        "SELECT n, sum(x), count(*) FROM $F JOIN $K USING (k) GROUP BY n ORDER BY 2 DESC LIMIT 3",
        "SELECT /*+ MERGE(b) */ n, count(DISTINCT s) FROM $F a JOIN $K b USING (k) GROUP BY n ORDER BY n",
        "SELECT count(n), count(s) FROM $F FULL JOIN $K USING (k)",
        "SELECT count(n), count(s) FROM $F a FULL JOIN $K b ON a.k > b.k + 3",
        "SELECT count(*) FROM $F WHERE nullif(k, 1) NOT IN (SELECT nullif(k, 0) FROM $K)",
        "SELECT count(*) FROM $F WHERE nullif(k, 1) NOT IN (SELECT nullif(k, 2) FROM $K)",
        "SELECT k, sum(sum(id)) OVER (ORDER BY k), rank() OVER (PARTITION BY k % 2 ORDER BY k) FROM $F GROUP BY k ORDER BY k",
        "SELECT k, sum(c) FROM (SELECT k, count(*) c FROM $F GROUP BY k UNION ALL SELECT k, max(id) FROM $F GROUP BY k) GROUP BY k ORDER BY k",
        "SELECT id FROM $F ORDER BY x LIMIT 4 OFFSET 2",
        "SELECT DISTINCT k FROM $F ORDER BY k OFFSET 5",
        "SELECT k, count(*) FROM range(0, 0, 1, 2) JOIN $K ON id = k GROUP BY k",
      })
  void aSmallQueryIsOneJobOfOneStage(String template) {
    String query = sql(template);
    Dataset<Row> frame = kindling.sql(query);
    List<Row> expected = stock.sql(query).collectAsList();

    assertThat(jobs(() -> assertThat(frame.collectAsList()).isEqualTo(expected)))
        .containsExactly(1);
    assertThat(plan(frame)).contains("KindlingOneJob").doesNotContain("Exchange", "Adaptive");
  }

  @Test
  void aScalarSubqueryIsOneJobMore() {
    String query = sql("SELECT count(*) FROM $F WHERE k > (SELECT avg(k) FROM $K GROUP BY n = '')");
    Dataset<Row> frame = kindling.sql(query);
    List<Row> expected = stock.sql(query).collectAsList();
    assertThat(jobs(() -> assertThat(frame.collectAsList()).isEqualTo(expected))).hasSize(2);
    assertThat(plan(frame)).doesNotContain("Exchange", "Adaptive");
  }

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
        "SELECT max(id) FROM range(0, 600000, 1, 2) HAVING min(id) = 0",
        "SELECT sum(p) FROM (SELECT spark_partition_id() AS p FROM range(0, 600000, 1, 3))",
        // Each partition's sum fits, and the total does not.
        "SELECT sum(id + 5000000000000000000) FROM range(0, 2, 1, 2)",
        "SELECT sum(IF(id < 9, " + BIG + ", 0)) FROM range(0, 2, 1, 2)",
        "SELECT avg(IF(id < 9, " + BIG + ", 0)) FROM range(0, 2, 1, 2)",
        "SELECT sum(IF(id < 2, " + BIG + ", -" + BIG + ")) FROM range(0, 3, 1, 3)",
        "SELECT sum(IF(id < 9, " + BIG + ", 0)) FROM range(0, 4, 1, 2)",
        "SELECT 1 div min(id) FROM range(0, 9, 1, 2)",
        "SELECT max(1 div id) FROM range(0, 9, 1, 2)",
      })
  void theDriverFinishesAnUngroupedAggregateAsSparkDoes(String query) {
    assertThat(plan(kindling.sql(query))).contains("KindlingGatherOnDriver");
    assertThat(Answer.of(kindling, query)).isEqualTo(Answer.of(stock, query));
  }

  @Test
  void aSecondActionOnAnUngroupedAggregateRunsNoJob() {
    var query = kindling.sql("SELECT max(id) FROM range(0, 9, 1, 2)");
    assertThat(jobs(query::collectAsList)).hasSize(1);
    assertThat(jobs(query::collectAsList)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id % 2, count(*) FROM range(500001) GROUP BY 1",
        "SELECT max(id) FROM range(1000000000000)",
        "SELECT k, spark_partition_id() FROM $F GROUP BY k",
        "SELECT k, rand(1) FROM $F GROUP BY k",
        "SELECT monotonically_increasing_id() FROM (SELECT id FROM $F ORDER BY x)",
        "SELECT /*+ REPARTITION(3) */ k FROM $F GROUP BY k",
        "SELECT /*+ COALESCE(2) */ k FROM $F GROUP BY k",
        "SELECT k FROM $F GROUP BY k SORT BY k",
        "SELECT k FROM $F TABLESAMPLE (50 PERCENT) GROUP BY k",
        "SELECT mine(max(id)) FROM $F",
        "SELECT mine(id) FROM $F GROUP BY 1",
        // The result could be too large to collect as rows.
        "SELECT * FROM $F a JOIN $F b USING (k)",
        "SELECT explode(sequence(0, id)) FROM $F ORDER BY 1",
      })
  void otherQueriesKeepTheirStages(String query) {
    kindling.udf().register("mine", (UDF1<Long, Long>) value -> value, DataTypes.LongType);
    assertThat(plan(kindling.sql(sql(query)))).contains("Adaptive").doesNotContain("OneJob");
  }

  @Test
  void anRddAndACacheHaveThePartitionsThatSparkGivesThem() {
    String[] settings = {ON, "spark.sql.adaptive.coalescePartitions.enabled=false"};
    String query = sql("SELECT k, count(*) AS c FROM $F GROUP BY k");
    List<Function<Dataset<Row>, Object>> views =
        List.of(
            frame -> frame.javaRDD().glom().collect(),
            frame -> frame.queryExecution().toRdd().getNumPartitions(),
            frame -> frame.localCheckpoint().javaRDD().glom().collect(),
            frame -> frame.mapPartitions(new CountRows(), Encoders.INT()).collectAsList(),
            frame -> {
              try {
                return frame.cache().selectExpr("k", "spark_partition_id()").collectAsList();
              } finally {
                frame.unpersist(true);
              }
            });
    for (Function<Dataset<Row>, Object> view : views) {
      assertThat(characters(view.apply(LocalSpark.session(settings).sql(query))))
          .isEqualTo(characters(view.apply(LocalSpark.stock(settings).sql(query))));
    }
  }

  /** The order of a partition's groups is free. */
  private static List<String> characters(Object partitions) {
    return partitions instanceof List<?> parts
        ? parts.stream()
            .map(part -> part instanceof List<?> rows ? "" + rows.size() : part.toString())
            .sorted()
            .toList()
        : List.of(partitions.toString());
  }

  private record CountRows() implements MapPartitionsFunction<Row, Integer> {
    @Override
    public java.util.Iterator<Integer> call(java.util.Iterator<Row> rows) {
      return List.of(com.google.common.collect.Iterators.size(rows)).iterator();
    }
  }

  @Test
  void aWriteMakesSparksFiles(@TempDir Path folder) {
    LocalSpark.session(ON, "spark.sql.adaptive.coalescePartitions.enabled=false")
        .sql(sql("SELECT k FROM $F GROUP BY k"))
        .write()
        .mode("overwrite")
        .parquet(folder.toString());
    assertThat(folder.toFile().list((_, name) -> name.endsWith(".parquet"))).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT count(*) FROM $F a JOIN $F b USING (s) | an operator had over 80000 rows",
        "SELECT count(*) FROM $F a JOIN $F b ON a.id + b.id < 3 | a join tested over 80000 pairs",
        "SELECT max(e) FROM $F LATERAL VIEW explode(sequence(0, 99)) AS e GROUP BY k < 9 | over 80000 rows",
        "SELECT repeat(s, 6000) FROM $F ORDER BY id | took over",
      })
  void aQueryThatProvesLargeRunsInStagesAndIsNotTriedAgain(String template, String reason) {
    SparkSession session = LocalSpark.session(Settings.ONE_JOB_MAX_ROWS + "=20000");
    Dataset<Row> frame = session.sql(sql(template));
    assertThat(plan(frame)).contains("KindlingOneJob").doesNotContain("Adaptive");

    assertThat(frame.collectAsList().equals(stock.sql(sql(template)).collectAsList())).isTrue();

    assertThat(plan(frame)).contains("in stages after all", reason, "isFinalPlan=true");
    assertThat(session.sql("SELECT reasons FROM kindling_queries()").head().toString())
        .contains(reason);
    assertThat(plan(session.sql(sql(template)))).doesNotContain("OneJob");
  }

  @Test
  void aCompressedFileIsFoundOut(@TempDir Path folder) {
    stock
        .sql("SELECT id div 50000 AS k FROM range(0, 200000, 1, 1)")
        .write()
        .mode("overwrite")
        .parquet(folder.toString());
    SparkSession session = LocalSpark.session(Settings.ONE_JOB_MAX_ROWS + "=30000");
    Dataset<Row> table = session.read().parquet(folder.toString());
    Dataset<Row> top = table.orderBy(functions.desc("k")).limit(2);

    assertThat(top.collectAsList()).hasToString("[[3], [3]]");

    assertThat(plan(top)).contains("in stages after all: an operator had over 120000 rows");
    assertThat(shown(session).physicalPlanDescription()).contains("in stages after all");
    // All of its rows might not fit in the driver, so they have to stream to a client.
    assertThat(plan(table.orderBy("k"))).doesNotContain("OneJob");
    assertThat(plan(table.groupBy("k").count().orderBy("k"))).startsWith("KindlingOneJob");
    assertThat(plan(table.groupBy("k").count().limit(9))).startsWith("KindlingCollect");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT a.id, count(*) FROM $F a JOIN $F b USING (k) GROUP BY 1 | KindlingCollect",
        "SELECT b.s, b.id + 1, count(*) FROM $F a LEFT JOIN $F b USING (k) GROUP BY 1, 2 | KindlingCollect",
        "SELECT DISTINCT a.id, b.id FROM $F a JOIN $F b USING (k) | KindlingOneJob",
        "SELECT a.id * b.id, count(*) FROM $F a JOIN $F b USING (k) GROUP BY 1 | KindlingOneJob",
        "SELECT DISTINCT e FROM $F LATERAL VIEW explode(sequence(0, id)) AS e | KindlingOneJob",
      })
  void onlyAResultThatCannotBeHugeIsCollectedForAClient(String query, String root) {
    assertThat(plan(kindling.sql(sql(query)))).startsWith(root);
  }

  @Test
  void aBackwardRangeHasNoRows() {
    SparkPlan range = stock.sql("SELECT * FROM range(5, 0)").queryExecution().sparkPlan();
    assertThat(ResultSize.mostRows(range)).isZero();
    assertThat(InputSize.of(range)).isNotNegative();
  }

  @Test
  void aTaskThatIsOutOfTimeGivesUp() {
    SparkPlan plan =
        kindling.sql(PANEL).queryExecution().executedPlan().children().head().children().head();
    var noTime = new Budget.Limits(Long.MAX_VALUE, Long.MAX_VALUE, Duration.ZERO);
    assertThat(new InOneTask(noTime, 0).run(plan, 0, 9))
        .isEqualTo(new Attempt.GaveUp("it took over 0 ms of CPU"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, sum(1 div (id - 2000)) FROM $F GROUP BY k",
        "SELECT k FROM $F WHERE k > (SELECT k FROM $K) GROUP BY k",
      })
  void theOrdinaryPlanRaisesTheError(String query) {
    assertThat(plan(kindling.sql(sql(query)))).contains("KindlingOneJob");
    assertThat(Answer.of(kindling, sql(query))).isEqualTo(Answer.of(stock, sql(query)));
  }

  @Test
  void aLostBlockIsNotComputedInTheOneTask() {
    Dataset<Row> table = kindling.sql(sql("SELECT id + 14 AS id, k FROM $F")).cache();
    try {
      table.count();
      Dataset<Row> frame = table.groupBy("k").count().orderBy("k").limit(1);
      var scan =
          (InMemoryTableScanExec) frame.queryExecution().executedPlan().collectLeaves().head();
      kindling
          .sparkContext()
          .env()
          .blockManager()
          .removeBlock(new org.apache.spark.storage.RDDBlockId(scan.baseCacheRDD().id(), 1), true);

      assertThat(frame.collectAsList()).hasToString("[[0,429]]");
      assertThat(plan(frame)).contains("has to be computed again");
    } finally {
      table.unpersist(true);
    }
  }

  @Test
  void aNewClientsQueriesCompileNothing() {
    SparkSession session = LocalSpark.session(ON, "spark.kindling.tier=primitives");
    String facts = "(SELECT id, id % 7 AS k FROM range(0, 3000, 1, 3))";
    for (String query :
        List.of(
            "SELECT min(id), max(id + 3) * 2, count(*), avg(id) FROM $",
            "SELECT id FROM $ ORDER BY k DESC, id LIMIT 3",
            "SELECT b.id, rank() OVER (ORDER BY sum(a.id)) FROM $ a JOIN range(9) b ON k = b.id"
                + " GROUP BY 1 ORDER BY 2")) {
      ClassLoader client = new ClassLoader(getClass().getClassLoader()) {};
      long before = CodegenMetrics.METRIC_COMPILATION_TIME().getCount();
      InternalRow[] rows =
          Utils.withContextClassLoader(
              client,
              () ->
                  session
                      .sql(query.replace("$", facts))
                      .queryExecution()
                      .executedPlan()
                      .executeCollect());
      assertThat(rows).isNotEmpty();
      assertThat(CodegenMetrics.METRIC_COMPILATION_TIME().getCount()).as(query).isEqualTo(before);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT k FROM $F GROUP BY k", "SELECT count(k) FROM $F"})
  void theSqlTabHasThePlanTheJobAndEveryOperatorsRows(String query) {
    kindling.sql(sql(query)).collectAsList();

    var execution = shown(kindling);
    var store = kindling.sharedState().statusStore();
    // The listener adds the values up on another thread, from what it has already heard.
    var values = store.executionMetrics(execution.executionId());
    assertThat(execution.physicalPlanDescription()).contains("KindlingOneJob", "KindlingAggregate");
    assertThat(execution.jobs().size()).isEqualTo(1);
    assertThat(Scala.list(execution.metrics()))
        .filteredOn(metric -> metric.name().equals("number of output rows"))
        .hasSizeGreaterThan(3)
        .allMatch(metric -> !values.apply(metric.accumulatorId()).equals("0"));
  }

  @Test
  void listenersAndObservationsHearOfTheQuery() throws Exception {
    List<String> heard = new CopyOnWriteArrayList<>();
    kindling
        .listenerManager()
        .register(
            new QueryExecutionListener() {
              @Override
              public void onSuccess(String action, QueryExecution query, long nanos) {
                heard.add(query.executedPlan().nodeName());
              }

              @Override
              public void onFailure(String action, QueryExecution query, Exception error) {}
            });
    Observation seen = new Observation();
    Dataset<Row> facts = kindling.sql(sql("SELECT * FROM $F"));

    facts.groupBy("k").count().collectAsList();
    facts
        .observe(seen, functions.expr("count(*) AS n"))
        .groupBy("k")
        .count()
        .limit(1)
        .collectAsList();

    assertThat(seen.getAsJava()).containsEntry("n", 3000L);
    kindling.sparkContext().listenerBus().waitUntilEmpty();
    assertThat(heard).containsExactly("KindlingCollect", "AdaptiveSparkPlan");
  }

  @Test
  void aQueryThatIsCancelledByItsTagDoesNotRunInStagesInstead() throws Exception {
    SparkContext spark = kindling.sparkContext();

    // While this has both cores, the query's job can only wait.
    var blocker =
        org.apache.spark.api.java.JavaSparkContext.fromSparkContext(spark)
            .parallelize(List.of(1, 2), 2)
            .foreachAsync(new Hold());
    SparkListener canceller =
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart job) {
            spark.cancelJobsWithTag("panel");
          }
        };
    Dataset<Row> frame = kindling.sql(PANEL);
    spark.addJobTag("panel");
    spark.addSparkListener(canceller);
    try {
      assertThatThrownBy(frame::collectAsList).hasMessageContaining("SPARK_JOB_CANCELLED");
      assertThat(plan(frame)).doesNotContain("in stages");
    } finally {
      spark.removeSparkListener(canceller);
      spark.clearJobTags();
      Hold.RELEASED.countDown();
      blocker.get();
    }
  }

  private record Hold() implements org.apache.spark.api.java.function.VoidFunction<Integer> {
    static final CountDownLatch RELEASED = new CountDownLatch(1);

    @Override
    public void call(Integer partition) throws InterruptedException {
      assertThat(RELEASED.await(1, java.util.concurrent.TimeUnit.MINUTES)).isTrue();
    }
  }

  @Test
  void aChangedTableViewOrSettingIsSeenAtOnce() {
    String query = "SELECT hour(t), count(*) FROM changing GROUP BY 1";
    String view =
        "CREATE OR REPLACE TEMP VIEW changing AS SELECT timestamp_seconds(id) t FROM range(%d)";
    kindling.sql(view.formatted(3));
    assertThat(kindling.sql(query).collectAsList()).hasToString("[[0,3]]");
    kindling.sql(view.formatted(4));
    assertThat(kindling.sql(query).collectAsList()).hasToString("[[0,4]]");
    kindling.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");
    assertThat(kindling.sql(query).collectAsList()).hasToString("[[9,4]]");
  }

  @Test
  void aPlanCanBeExplained() {
    var execution = kindling.sql(PANEL).queryExecution();
    assertThat(execution.explainString(FormattedMode$.MODULE$))
        .contains("KindlingGather", "KindlingBuildSide", "sum(id");
    assertThat(execution.executedPlan().toJSON()).contains("OneJobExec");
  }

  private static String sql(String template) {
    return template.replace("$F", FACTS).replace("$K", KEYS);
  }

  private static String plan(Dataset<Row> frame) {
    return frame.queryExecution().executedPlan().toString();
  }

  /** What the SQL tab has of the last query. */
  private static org.apache.spark.sql.execution.ui.SQLExecutionUIData shown(SparkSession session) {
    var store = session.sharedState().statusStore();
    drain(session.sparkContext());
    return store.executionsList().last();
  }

  /** How many stages each of an action's jobs has. */
  private List<Integer> jobs(Runnable action) {
    SparkContext spark = kindling.sparkContext();
    List<Integer> jobs = new CopyOnWriteArrayList<>();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart job) {
            jobs.add(job.stageInfos().size());
          }
        };
    drain(spark);
    spark.addSparkListener(listener);
    try {
      action.run();
      drain(spark);
      return jobs;
    } finally {
      spark.removeSparkListener(listener);
    }
  }

  private static void drain(SparkContext spark) {
    try {
      spark.listenerBus().waitUntilEmpty();
    } catch (java.util.concurrent.TimeoutException e) {
      throw new AssertionError(e);
    }
  }
}
