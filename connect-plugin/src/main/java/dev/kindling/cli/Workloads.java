package dev.kindling.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The SQL that the demo and the benchmarks time. It needs nothing of Spark. */
public final class Workloads {
  /** The server settings that the speed targets are stated on. */
  public static final Map<String, String> SETTINGS =
      Map.of(
          "spark.master", "local[2]",
          "spark.sql.shuffle.partitions", "2",
          "spark.sql.session.timeZone", "UTC",
          "spark.sql.ansi.enabled", "true");

  /** The session's time zone for {@link #salesDashboard}. */
  public static final String SALES_ZONE = "America/New_York";

  /** The dimension that {@link #topManagers} joins. */
  static final String CACHE_REGIONS =
      """
      CACHE TABLE regions AS SELECT * FROM VALUES
        ('north', 'A'), ('south', 'B'), ('east', 'C'), ('west', 'D'), ('central', 'A'),
        ('islands', 'B'), ('overseas', 'E') AS regions (region, manager)""";

  private Workloads() {}

  /** The query that makes the rows: two dates (one with nulls), an int, a bigint, an interval. */
  public static String days(long rows) {
    return """
        SELECT
          CASE WHEN id %% 31 = 0 THEN NULL
            ELSE date_add(DATE'2020-01-01', CAST(id %% 1460 AS INT)) END AS d,
          date_add(DATE'2021-01-01', CAST(id %% 1500 AS INT)) AS d2,
          CAST(id %% 3650 AS INT) AS i,
          id AS l,
          make_ym_interval(CAST(id %% 20 AS INT), CAST(id %% 12 AS INT)) AS ym
        FROM range(0, %s, 1, 2)"""
        .formatted(rows);
  }

  public static String cacheDays(String table, long rows) {
    return "CACHE TABLE " + table + " AS " + days(rows);
  }

  /** Entries that differ only in a constant, which counts from 1. */
  public static List<String> ladder(int entries) {
    return ladder(entries, 1);
  }

  /** The same shape with other constants. */
  public static List<String> ladder(int entries, int first) {
    return IntStream.range(first, first + entries)
        .mapToObj(k -> "greatest(add_months(d, %s), date_add(d, %s), last_day(d))".formatted(k, k))
        .toList();
  }

  /** Five outputs that share one deep subtree. */
  public static List<String> chains() {
    String x = "add_months(last_day(date_add(d, i)), i) + ym";
    return List.of(
        "year(" + x + ")",
        "dayofweek(" + x + ")",
        "datediff(" + x + ", last_day(d + ym))",
        "quarter(next_day(" + x + ", 'MONDAY'))",
        "weekofyear(" + x + ")");
  }

  /** Eight outputs with little in common. */
  public static List<String> mixed() {
    return List.of(
        "add_months(d, i % 7)",
        "weekofyear(date_add(d2, i % 7))",
        "datediff(last_day(d2), trunc(d, 'MONTH'))",
        "dayofyear(date_sub(d, pmod(i, 30)))",
        "CASE WHEN month(d) IN (1, 2, 12) THEN quarter(d2) ELSE day(d2) END",
        "coalesce(next_day(d, 'FRIDAY'), d2 + ym)",
        "least(make_date(year(d2), i % 12 + 1, 1), d)",
        "abs(l - i * 1000) div 7");
  }

  /** Sixteen entries, each three date functions over {@code d}: almost surely a shape not seen. */
  public static List<String> newShape(RandomGenerator random) {
    return Stream.generate(() -> dateCall(dateCall(dateCall("d", random), random), random))
        .limit(16)
        .toList();
  }

  /** One row: the {@code max} of each expression. */
  public static String maxOf(List<String> expressions, String table) {
    return rowsOut(expressions.stream().map(e -> "max(" + e + ")").toList(), table);
  }

  /** Every row. Write it to the {@code noop} format to time reading them all back. */
  public static String rowsOut(List<String> expressions, String table) {
    return IntStream.range(0, expressions.size())
        .mapToObj(k -> expressions.get(k) + " AS e" + (k + 1))
        .collect(joining(", ", "SELECT ", " FROM " + table));
  }

  public static String dashboard(int value, String table) {
    return "SELECT count(*) FROM " + table + " WHERE i = " + value;
  }

  /** A year of sales. The times are scattered, so that no batch can be pruned. */
  public static String sales(long rows) {
    return """
        SELECT
          timestamp_seconds(1704067200 + id * 7919 %% 31622400) AS sold,
          elt(CAST(id %% 7 AS INT) + 1,
            'north', 'south', 'east', 'west', 'central', 'islands', 'overseas') AS region,
          CAST(id * 31 %% 100000 * 0.01 AS DECIMAL(12, 2)) AS price,
          CAST(id %% 50 + 1 AS DECIMAL(12, 2)) AS quantity
        FROM range(0, %s, 1, 2)"""
        .formatted(rows);
  }

  /** Revenue by local day across both of a year's changes of daylight saving. */
  public static String salesDashboard(String table) {
    return """
        SELECT date_trunc('DAY', sold) AS day, sum(price * quantity) AS revenue
        FROM %s
        WHERE sold >= TIMESTAMP'2024-02-15 00:00:00' AND sold < TIMESTAMP'2024-11-15 00:00:00'
          AND region IN ('north', 'east', 'overseas')
        GROUP BY 1"""
        .formatted(table);
  }

  /** A panel over a table of {@link #sales}. */
  static String revenueByRegion(String table, int leastPrice) {
    return """
        SELECT region, sum(price * quantity) AS revenue, count(*) AS sales
        FROM %s WHERE price >= %s GROUP BY region ORDER BY revenue DESC"""
        .formatted(table, leastPrice);
  }

  /** A panel that joins a table of {@link #sales}. */
  static String topManagers(String table, int leastPrice) {
    return """
        SELECT manager, sum(price * quantity) AS revenue
        FROM %s JOIN regions USING (region) WHERE price >= %s
        GROUP BY manager ORDER BY revenue DESC, manager LIMIT 3"""
        .formatted(table, leastPrice);
  }

  private static String dateCall(String date, RandomGenerator random) {
    int k = random.nextInt(1, 100);
    return switch (random.nextInt(6)) {
      case 0 -> "add_months(" + date + ", " + k + ")";
      case 1 -> "date_add(" + date + ", " + k + ")";
      case 2 -> "date_sub(" + date + ", " + k + ")";
      case 3 -> "last_day(" + date + ")";
      case 4 -> "next_day(" + date + ", 'MONDAY')";
      default -> "trunc(" + date + ", 'MONTH')";
    };
  }
}
