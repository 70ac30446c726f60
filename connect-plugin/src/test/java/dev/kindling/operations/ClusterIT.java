package dev.kindling.operations;

import static dev.kindling.operations.SparkHome.JDK;
import static dev.kindling.operations.SparkHome.NO_C2;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * A standalone cluster of stock Spark, with the jar from {@code --jars}. One executor has all that
 * kernels need; the other has no C2, and its successor no vector module.
 */
@TestMethodOrder(OrderAnnotation.class)
final class ClusterIT {
  private static final String ROWS =
      "(SELECT id, date_add(DATE '2001-01-01', int(id % 9000)) AS d FROM range(0, 400000, 1, 8))";
  private static final String QUERY = "SELECT max(d + 4321), sum(weekday(d)) FROM ";
  private static final String OWN = UsersOwn.class.getName();

  @TempDir static Path scratch;
  private static Standalone cluster;
  private static Standalone.Worker weak;
  private static Standalone.Server server;
  private static SqlClient kindling;
  private static SqlClient stock;

  @BeforeAll
  static void start() throws Exception {
    cluster = new Standalone(SparkHome.in(scratch));
    cluster.addWorker(JDK, "");
    weak = cluster.addWorker(JDK, NO_C2);
    server =
        cluster.serve(
            List.of(
                // Warming every primitive would take the cores from the rest of this test.
                "--conf=spark.plugins=%s$Plugin,%s,dev.kindling.KindlingPlugin"
                    .formatted(OWN, ColdExecutors.class.getName()),
                "--conf=spark.sql.extensions=" + OWN + "$Extensions",
                "--conf=spark.connect.grpc.interceptor.classes=" + OWN + "$Interceptor",
                "--conf=spark.serializer=org.apache.spark.serializer.KryoSerializer",
                "--conf=spark.kryo.registrationRequired=true",
                // The tables are small, and are meant to reach both executors.
                "--conf=spark.kindling.oneJob.maxRows=0",
                // Or a dead executor's map outputs would still be read from this machine's disk.
                "--conf=spark.shuffle.readHostLocalDisk=false",
                "--conf=spark.shuffle.io.maxRetries=0",
                "--conf=spark.metrics.conf.driver.sink.prometheusServlet.class="
                    + "org.apache.spark.metrics.sink.PrometheusServlet",
                "--conf=spark.metrics.conf.driver.sink.prometheusServlet.path=/metrics/prometheus"));
    kindling = new SqlClient(server.port());
    stock = new SqlClient(server.port(), "spark.kindling.mode=off");
    statsOfBothExecutors();
    // In the opposite order, or Spark would answer the oracle from the cache too.
    kindling.rows(
        "CACHE TABLE t OPTIONS ('storageLevel' 'MEMORY_ONLY_SER') AS "
            + ROWS.replace("range(0, 400000, 1, 8)", "range(399999, -1, -1, 8)"));
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  @Order(1)
  void executorsEmitAndWarmForThemselvesAndTheStatusCoversThem() throws Exception {
    List<String> expected = stock.rows(QUERY + ROWS);
    long[] runs = {0};
    Await.until(
        "a warm kernel",
        () -> {
          runs[0]++;
          assertThat(kindling.rows(QUERY + "t")).isEqualTo(expected);
          return kindling.stats().get("rows_fused") > 0;
        });
    Map<String, Long> stats = statsOfBothExecutors();
    assertThat(stats).containsEntry("executors_without_kernels", 1L);
    assertThat(stats.get("classes_emitted")).isPositive();
    // A kernel that HotSpot deoptimises leaves its tier until it is warm again.
    List<String> status = List.of("fused|%d|%d|2|true".formatted(8 * runs[0], 400_000 * runs[0]));
    Await.reading(
        "the status " + status,
        () -> kindling.rows(shape("tier, hits, rows, executors, warm_up_ms > 0")),
        status::equals);
    assertThat(server.child().log()).containsPattern("in executor \\d, because the C2 compiler");
  }

  @Test
  @Order(2)
  void anExecutorThatIsKilledInMidQueryAndOneThatJoinsLateChangeNoAnswer() throws Exception {
    Path gate = Files.createDirectory(scratch.resolve("gate"));
    String query =
        "SELECT id, year(d), reflect('%s', 'gate', '%s') FROM %%s WHERE id %%%% 9973 = 7"
            .formatted(OWN, gate);
    long fusedBefore = kindling.stats().get("rows_fused");
    try (SqlClient pinned = new SqlClient(server.port(), "spark.kindling.tier=fused")) {
      var answer = CompletableFuture.supplyAsync(() -> kindling.rows(query.formatted("t")));
      ProcessHandle victim = weak.executor();
      Await.until("a task at the gate", () -> Files.exists(gate.resolve("" + victim.pid())));
      weak.runsExecutorsOn(JDK, NO_C2, SparkHome.VECTOR_MODULE);
      victim.destroyForcibly();
      server.child().awaitLog("(because the module jdk.incubator.vector is missing)");
      ProcessHandle late = weak.executor();
      Await.until("the late executor's task", () -> Files.exists(gate.resolve("" + late.pid())));
      Files.createFile(gate.resolve("open"));

      assertThat(answer.get()).hasSize(41).isEqualTo(stock.rows(query.formatted(ROWS)));
      assertThat(server.child().log()).contains("ExecutorLostFailure");
      assertThat(pinned.rows(QUERY + ROWS)).isEqualTo(stock.rows(QUERY + ROWS));
    }
    Map<String, Long> stats = statsOfBothExecutors();
    assertThat(stats).containsEntry("executors_without_kernels", 1L);
    assertThat(stats.get("rows_fused")).isGreaterThan(fusedBefore);
  }

  @Test
  @Order(3)
  void theUsersOwnClassesRunBesideKindlings() throws Exception {
    assertThat(server.child().log())
        .contains("user's plugin ran", "user's extension ran", "user's interceptor ran");
  }

  @Test
  @Order(3)
  void kryoNeedsNoClassOfKindlingsRegistered() {
    String query =
        """
        SELECT month(d), count(*), sum(id), max((SELECT min(year(d)) FROM %1$s)) FROM %1$s
        WHERE id %% 7 IN (SELECT id + 1 FROM range(3)) GROUP BY 1
        UNION ALL SELECT -1, count(*), sum(a.id), max(b.id) FROM range(10) a FULL JOIN range(5) b ON a.id < b.id
        UNION ALL SELECT 0, count(*), sum(id * 3), max(year(d)) FROM %1$s\
        """;
    assertThat(kindling.rows(query.formatted("t"))).isEqualTo(stock.rows(query.formatted(ROWS)));
  }

  @Test
  @Order(3)
  void aSmallQueryRunsAsOneJobOnAnExecutor() {
    String table = "(SELECT d, id % 11 AS id2 FROM " + ROWS + ")";
    String join =
        "SELECT month(d), count(*) FROM " + table + " JOIN range(9) b ON id2 = b.id GROUP BY 1";
    try (SqlClient client = new SqlClient(server.port(), "spark.kindling.oneJob.maxRows=500000")) {
      for (String query : List.of(join, "SELECT max(d) FROM " + table)) {
        assertThat(client.rows("EXPLAIN " + query).getFirst()).contains("KindlingOneJob");
        assertThat(client.rows(query)).isEqualTo(stock.rows(query));
      }
    }
  }

  @Test
  @Order(4)
  void prometheusSeesTheTotals() throws Exception {
    String line = "KindlingPlugin_rows_fused_Value\\S* " + statsOfBothExecutors().get("rows_fused");
    try (InputStream page = URI.create(server.ui() + "/metrics/prometheus/").toURL().openStream()) {
      assertThat(new String(page.readAllBytes(), StandardCharsets.UTF_8)).containsPattern(line);
    }
  }

  @Test
  @Order(5)
  void aBrowserShowsShapesAndReasonsAndTheUsersTextAsText() throws Exception {
    Path file = Files.writeString(scratch.resolve("<img src=x id=planted>.csv"), "1\n");
    kindling.rows("SET spark.sql.sources.useV1SourceList=parquet");
    kindling.rows("CREATE TEMP VIEW odd (i int) USING csv OPTIONS (path '" + file + "')");
    assertThat(kindling.rows("SELECT i + 1 FROM odd")).containsExactly("2");
    String tab = server.ui() + "/kindling/";
    String fused = "<td>" + kindling.rows(shape("hash")).getFirst() + "</td><td>fused</td>";
    String page =
        Await.reading(
            "the last query's reason and " + fused,
            () -> Browser.dom(tab, scratch),
            dom -> dom.contains("planted") && dom.contains(fused));

    assertThat(page)
        .contains("jdk.incubator.vector is missing", "-bit vectors")
        .contains("no kernel for reflect", "Cache the table")
        .contains("SELECT i + 1 FROM odd")
        .containsPattern("\\d+% \\(\\d of \\d\\)")
        .containsPattern("sorttable_customkey=\"(\\d+)\"><a href=\"/SQL/execution/\\?id=\\1\">")
        .doesNotContain("docs/")
        .contains("&lt;img src=x id=planted&gt;")
        .doesNotContain("<img src=\"x\"");
  }

  /**
   * The first partitions have been read when the executor dies with its map outputs. Its tasks then
   * run again and draw other keys, so the rows add up only if Spark notices, and starts over.
   */
  @Test
  @Order(6)
  void anExecutorThatIsKilledDuringAShuffleByARandomKeyLosesAndDoublesNoRow() throws Exception {
    Path gate = Files.createDirectory(scratch.resolve("shuffle-gate"));
    String query =
        """
        SELECT count(*), sum(id), sum(id * id), max(passed) FROM (
          SELECT id, if(spark_partition_id() > 3 AND id %% 99 = 0, reflect('%s', 'gate', '%s'), '') AS passed
          FROM (SELECT /*+ REPARTITION(8, k) */ id, reflect('java.util.UUID', 'randomUUID') AS k
                FROM range(0, 20000, 1, 8)))\
        """
            .formatted(OWN, gate);
    statsOfBothExecutors();
    try (SqlClient client = new SqlClient(server.port(), "spark.kindling.tier=spark")) {
      assertThat(client.rows("EXPLAIN " + query).getFirst()).contains("KindlingExchange");
      var answer = CompletableFuture.supplyAsync(() -> client.rows(query));
      ProcessHandle victim = weak.executor();
      Await.until("a reader at the gate", () -> Files.exists(gate.resolve("" + victim.pid())));
      victim.destroyForcibly();
      victim.onExit().join();
      Files.createFile(gate.resolve("open"));

      assertThat(answer.get()).containsExactly("20000|199990000|2666466670000|passed");
      assertThat(server.child().log()).contains("FetchFailed");
    }
  }

  /** A reading does not wait long for a busy executor, and then does not count it. */
  private static Map<String, Long> statsOfBothExecutors() throws Exception {
    return Await.reading("two executors", kindling::stats, stats -> stats.get("executors") == 2);
  }

  private static String shape(String columns) {
    return "SELECT " + columns + " FROM kindling_shapes() WHERE shape LIKE '%weekday%'";
  }
}
