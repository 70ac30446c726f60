package dev.kindling.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kindling.cli.ServerProcess;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A server that is short of memory or of code cache, or whose client goes away. */
final class PressureTrial {
  @Test
  void aCachedTableOfThreeTimesTheHeapGivesStockSparksAnswers() throws Exception {
    // Hashes do not compress: 26 million rows of eight are 1.66 GB.
    String rows =
        "(SELECT xxhash64(id) a, xxhash64(id, 1) b, xxhash64(id, 2) c, xxhash64(id, 3) d,"
            + " xxhash64(id, 4) e, xxhash64(id, 5) f, xxhash64(id, 6) g, xxhash64(id, 7) h"
            + " FROM range(0, 26000000, 1, 8))";
    String query =
        "SELECT count(*), max(a ^ b ^ c), min(d & e | f), sum(g % 1000) FROM @ WHERE h % 3 = 1";
    try (ServerProcess server = withUi("-Xmx512m");
        SqlClient stock = new SqlClient(server.port(), "spark.kindling.mode=off");
        SqlClient client = new SqlClient(server.port(), "spark.kindling.tier=fused")) {
      List<String> expected = stock.rows(query.replace("@", rows));
      for (String level : List.of("MEMORY_AND_DISK", "MEMORY_ONLY")) {
        client.rows("CACHE TABLE t OPTIONS ('storageLevel' '" + level + "') AS " + rows);
        long before = client.stats().get("rows_fused");
        assertThat(client.rows(query.replace("@", "t"))).isEqualTo(expected);
        assertThat(client.stats().get("rows_fused") - before).isEqualTo(26_000_000);
        if (level.contains("DISK")) {
          JsonNode stored = api(server, "storage/rdd").get(0);
          long bytes = stored.get("memoryUsed").asLong() + stored.get("diskUsed").asLong();
          System.out.println("A heap of 512 MB holds a table of " + (bytes >> 20) + " MB");
          assertThat(bytes >> 20).isGreaterThan(3 * 512);
        }
        client.rows("DROP VIEW t");
      }
      assertThat(server.log()).doesNotContain("OutOfMemoryError");
    }
  }

  @Test
  void aFullCodeCacheGivesRightAnswersAndOneWarning() throws Exception {
    String query = "SELECT sum(year(date_from_unix_date(int(id % 30000)))) FROM range(1500000)";
    // Adapters have a heap of their own, since the JVM cannot go on without room for them.
    // The other heaps last until the server is up: without a compiler at its start, Kindling is
    // off.
    try (ServerProcess server =
            withUi(
                "-XX:+SegmentedCodeCache",
                "-XX:NonNMethodCodeHeapSize=12m",
                "-XX:ProfiledCodeHeapSize=14m",
                "-XX:NonProfiledCodeHeapSize=6m",
                "-XX:-UseCodeCacheFlushing");
        SqlClient stock = new SqlClient(server.port(), "spark.kindling.mode=off");
        SqlClient client = new SqlClient(server.port())) {
      List<String> expected = stock.rows(query);
      Await.until(
          "a full code cache",
          () -> stock.rows(query).equals(expected) && server.log().contains("is full"));
      Await.until(
          "the warning",
          () -> {
            assertThat(client.rows(query)).isEqualTo(expected);
            return server.log().contains("Kindling goes on without it");
          });
      assertThat(client.rows(query)).isEqualTo(expected);
      assertThat(server.log()).containsOnlyOnce("WARN kindling");
    }
  }

  @Test
  void theTasksOfAClientThatVanishesStopWithinASecond() throws Exception {
    String endless = " FROM range(0, 1000000000000000, 1, 2)";
    try (ServerProcess server = withUi("-Xmx1g");
        SqlClient watcher = new SqlClient(server.port())) {
      for (String tier : List.of("spark", "primitives", "fused")) {
        for (String query :
            List.of(
                "SELECT max(id ^ 5)" + endless,
                "SELECT id % 5000, count(*)" + endless + " GROUP BY 1")) {
          long before = watcher.stats().get("rows_" + tier);
          try (SqlClient client = new SqlClient(server.port(), "spark.kindling.tier=" + tier)) {
            client.abandon(query);
          }
          Await.until("Spark to cancel", () -> api(server, "jobs?status=running").isEmpty());
          long start = System.nanoTime();
          Await.until("the tasks to end", () -> activeTasks(server) == 0);
          long millis = (System.nanoTime() - start) / 1_000_000;
          System.out.println("On the " + tier + " tier, tasks ended within " + millis + " ms");
          assertThat(millis).isLessThan(1000);
          assertThat(watcher.stats().get("rows_" + tier)).isGreaterThan(before);
        }
      }
      assertThat(server.log()).doesNotContain("memory leak");
    }
  }

  private static ServerProcess withUi(String... flags) throws Exception {
    return ServerProcess.kindling()
        .jvmFlags(flags)
        .conf("spark.master", "local[2]")
        .conf("spark.ui.enabled", "true")
        .conf("spark.ui.port", "0")
        .conf("spark.ui.liveUpdate.period", "0")
        // By default Spark waits five minutes for a client to come back.
        .conf("spark.connect.execute.reattachable.senderMaxStreamDuration", "3s")
        .conf("spark.connect.execute.manager.detachedTimeout", "1s")
        .conf("spark.connect.execute.manager.maintenanceInterval", "200ms")
        .conf("spark.unsafe.exceptionOnMemoryLeak", "true")
        .start();
  }

  private static int activeTasks(ServerProcess server) throws IOException {
    return api(server, "executors").get(0).get("activeTasks").asInt();
  }

  private static JsonNode api(ServerProcess server, String path) throws IOException {
    var port = Pattern.compile("Spark UI: \\S+:(\\d+)").matcher(server.log()).results();
    String root =
        "http://127.0.0.1:" + port.findFirst().orElseThrow().group(1) + "/api/v1/applications/";
    return json(root + json(root).get(0).get("id").asText() + "/" + path);
  }

  private static JsonNode json(String url) throws IOException {
    try (InputStream in = URI.create(url).toURL().openStream()) {
      return new ObjectMapper().readTree(in);
    }
  }
}
