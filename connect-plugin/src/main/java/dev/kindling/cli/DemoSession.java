package dev.kindling.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The demo's Connect session: runs and times queries, and reads the server's counters. */
final class DemoSession {
  private static final Duration WARM_LIMIT = Duration.ofMinutes(10);

  private final SparkSession spark;

  /** One run of a query. The answer is empty if its rows went to the {@code noop} format. */
  record Run(double millis, List<Row> answer) {}

  /** A reading of {@code kindling_stats()}. */
  record Counters(Map<String, Long> values) {
    long get(String name) {
      Long value = values.get(name);
      if (value == null) {
        throw new IllegalStateException("kindling_stats() has no " + name);
      }
      return value;
    }

    long since(Counters earlier, String name) {
      return get(name) - earlier.get(name);
    }
  }

  DemoSession(String url) {
    spark = SparkSession.builder().remote(url).getOrCreate();
    spark.conf().set("spark.sql.datetime.java8API.enabled", true);
  }

  void kindling(boolean on) {
    spark.conf().set("spark.kindling.mode", on ? "auto" : "off");
  }

  Run collect(String sql) {
    Dataset<Row> query = spark.sql(sql);
    long start = System.nanoTime();
    List<Row> answer = query.collectAsList();
    return new Run((System.nanoTime() - start) / 1e6, answer);
  }

  Run discard(String sql) {
    Dataset<Row> query = spark.sql(sql);
    long start = System.nanoTime();
    query.write().format("noop").mode("overwrite").save();
    return new Run((System.nanoTime() - start) / 1e6, List.of());
  }

  Counters counters() {
    Map<String, Long> values = new HashMap<>();
    for (Row row : collect("SELECT name, value FROM kindling_stats()").answer()) {
      values.put(row.getString(0), row.getLong(1));
    }
    return new Counters(values);
  }

  void awaitWarm() throws InterruptedException {
    Instant limit = Instant.now().plus(WARM_LIMIT);
    while (counters().get("warming") > 0) {
      if (Instant.now().isAfter(limit)) {
        throw new IllegalStateException(
            "the kernels were not warm after " + WARM_LIMIT.toMinutes() + " minutes");
      }
      // Seldom, because warming yields to queries.
      Thread.sleep(Duration.ofSeconds(2));
    }
  }
}
