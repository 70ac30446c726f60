package dev.kindling.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.cli.ServerProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Many clients, each with its own constants, zone and ANSI mode, on Kindling for {@code
 * -Dkindling.seconds}. Its first tenth is timed against a stock server of the same age. Uncached
 * stock Spark gives the expected answers.
 */
final class SoakTrial {
  private static final int CLIENTS = 32;
  private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("kindling.seconds", 600));
  private static final Duration TURN = LENGTH.dividedBy(10);

  /** Every constant starts with these digits, so that one in the shape table would show. */
  private static final String MARK = "7319";

  private static final List<String> ZONES =
      List.of("UTC", "America/Los_Angeles", "Asia/Kolkata", "Australia/Lord_Howe", "Europe/Berlin");
  private static final String ROWS =
      """
      SELECT id, int(id * 7919 % 1000003) AS i, int(id % 100) AS k,
        if(id % 50 = 0, NULL, date_add(DATE '1995-01-01', int(id * 31 % 11000))) AS d,
        timestamp_seconds(1000000000 + id * 617) AS ts, concat('s', id % 1000) AS s
      FROM range(0, 1000000, 1, 2)""";

  /** In each, {@code $} is the client's constant. The last overflows, for an error or a wrap. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT count(*), sum(i % $), max(date_add(d, $ % 1000)) FROM @ WHERE i > $",
          "SELECT sum(year(add_months(d, $ % 500)) + dayofweek(d)), min(last_day(d)) FROM @",
          "SELECT k, count(*), sum(id + $) FROM @ WHERE month(d) = $ % 12 + 1 GROUP BY k",
          "SELECT sum(hour(ts)), count_if(date(ts) > d + $ % 100) FROM @ WHERE i < $",
          "SELECT id, d + $ % 90, s FROM @ WHERE i BETWEEN $ AND $ + 20",
          "SELECT max(CASE WHEN i < $ THEN i ^ $ ELSE k END), count_if(s LIKE '%7') FROM @",
          "SELECT max(i * $) FROM @");

  private final Map<String, List<String>> expected = new ConcurrentHashMap<>();

  @TempDir Path scratch;

  @Test
  void everyClientGetsItsOwnAnswersAtLeastAsFastAsFromStockSpark() throws Exception {
    String file = "parquet.`" + scratch.resolve("t") + "`";
    try (ServerProcess stock = start(ServerProcess.stock());
        ServerProcess kindling = start(ServerProcess.kindling());
        SqlClient stockAdmin = new SqlClient(stock.port());
        SqlClient admin = new SqlClient(kindling.port())) {
      stockAdmin.rows(
          "INSERT OVERWRITE DIRECTORY '%s' USING parquet %s".formatted(scratch.resolve("t"), ROWS));
      together(client -> () -> record(stock.port(), client, file));
      together(client -> () -> check(kindling.port(), client, file, Instant.MIN));
      for (SqlClient each : List.of(stockAdmin, admin)) {
        each.rows("CREATE GLOBAL TEMP VIEW t AS SELECT * FROM " + file);
        each.rows("CACHE TABLE global_temp.t");
      }

      double stockRate = load(stock, TURN);
      double rate = load(kindling, TURN);
      double later = load(kindling, LENGTH.minus(TURN));

      Map<String, Long> stats = admin.stats();
      System.out.printf(
          "Queries a second from %d clients: stock %.1f, Kindling %.1f, and then %.1f%n%s%n",
          CLIENTS, stockRate, rate, later, stats);
      assertThat(stats.get("rows_fused")).isPositive();
      assertThat(admin.rows("SELECT shape FROM kindling_shapes()"))
          .isNotEmpty()
          .noneMatch(shape -> shape.contains(MARK) || ZONES.stream().anyMatch(shape::contains));
      assertThat(kindling.log()).doesNotContainPattern("WARN (kindling|Warnings)");
      assertThat(Math.min(rate, later)).isGreaterThanOrEqualTo(stockRate);
    }
  }

  private static ServerProcess start(ServerProcess.Builder server) throws Exception {
    return server
        .jvmFlags("-Xmx4g")
        .conf("spark.sql.shuffle.partitions", "2")
        .conf("spark.ui.enabled", "true")
        .conf("spark.ui.port", "0")
        .start();
  }

  /** Gives queries a second, on a cached table. */
  private double load(ServerProcess server, Duration length) throws Exception {
    Instant start = Instant.now();
    int queries =
        together(client -> () -> check(server.port(), client, "global_temp.t", start.plus(length)));
    return queries * 1000.0 / Duration.between(start, Instant.now()).toMillis();
  }

  private int record(int port, int client, String table) {
    try (SqlClient session = connect(port, client)) {
      for (int turn = 0; turn < QUERIES.size(); turn++) {
        String query = query(client, turn);
        expected.put(query, session.outcome(query.replace("@", table)));
      }
    }
    assertThat(expected.get(query(client, QUERIES.size() - 1)).getFirst().startsWith("raises"))
        .isEqualTo(isAnsi(client));
    return QUERIES.size();
  }

  /** Runs every query once at least, and gives how many it ran. */
  private int check(int port, int client, String table, Instant end) {
    int turn = 0;
    try (SqlClient session = connect(port, client)) {
      for (; turn < QUERIES.size() || Instant.now().isBefore(end); turn++) {
        String query = query(client, client + turn);
        assertThat(session.outcome(query.replace("@", table)))
            .as("client %d: %s", client, query)
            .isEqualTo(expected.get(query));
      }
    }
    return turn;
  }

  private static String query(int client, int turn) {
    return QUERIES.get(turn % QUERIES.size()).replace("$", MARK + (10 + client));
  }

  private static SqlClient connect(int port, int client) {
    return new SqlClient(
        port,
        "spark.sql.session.timeZone=" + ZONES.get(client % ZONES.size()),
        "spark.sql.ansi.enabled=" + isAnsi(client));
  }

  private static boolean isAnsi(int client) {
    return client % 2 == 0;
  }

  private static int together(IntFunction<Callable<Integer>> client) throws Exception {
    int total = 0;
    try (ExecutorService threads = Executors.newFixedThreadPool(CLIENTS)) {
      for (Future<Integer> result :
          threads.invokeAll(IntStream.range(0, CLIENTS).mapToObj(client).toList())) {
        total += result.get();
      }
    }
    return total;
  }
}
