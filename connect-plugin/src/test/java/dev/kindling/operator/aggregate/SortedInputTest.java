package dev.kindling.operator.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.Comparison;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.Outcome;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates whose input is sorted by some of their keys. */
class SortedInputTest {
  /** Runs of a few rows, one of many batches, and one of nulls. */
  private static final String ROWS =
      """
      (SELECT id, CASE WHEN id % 5 = 0 THEN -1 WHEN id % 89 > 0 THEN id * 31 % 4001 END AS k,
         nullif(id % 3, 0) AS j, string(id % 2) AS s FROM range(0, 30000, 1, 2))\
      """;

  private static final String NUMBERED =
      "(SELECT *, row_number() OVER (PARTITION BY k ORDER BY s, id) AS n FROM " + ROWS + ")";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, j, sum(n / 7), first(id), count(*) FROM %s GROUP BY j, k",
        "SELECT k, s, max(n), sum(100 div (n % 3)) FROM %s WHERE n % 3 > 0 GROUP BY k, s",
        "SELECT DISTINCT k, j, n div 4 FROM %s",
        "SELECT k, count(DISTINCT j), sum(n) FROM %s GROUP BY k",
        "SELECT k, j, max(s), collect_list(n) FROM %s GROUP BY k, j",
        "SELECT k, j, min(s), max(n) FROM %s GROUP BY k, j",
        "SELECT s, j, max(n) FROM %s GROUP BY s, j",
        "SELECT k, sum(q) FROM (SELECT k, 1 / (n - 5000) AS q FROM %s) GROUP BY k",
        "SELECT a.k, max(b.id) FROM %s a JOIN (SELECT /*+ MERGE */ * FROM range(4000)) b"
            + " ON k = b.id GROUP BY a.k"
      })
  void groupsAreSparks(String query) {
    String sql = query.replace("%s", NUMBERED);
    Outcome actual = Outcome.of(session(), sql);
    actual.assertSameAs(Outcome.of(LocalSpark.stock(), sql), sql);
    assertThat(actual.plan().toString()).contains("KindlingAggregate");
  }

  @Test
  void onlyOneSegmentsGroupsAreHeld() {
    String sql =
        "SELECT count(*), max(n) FROM (SELECT %s, sum(id) n FROM range(0, 200000, 1, 1) GROUP BY 1)";
    long sorted = Comparison.metric(Outcome.of(session(), sql.formatted("id")), "peakMemory");
    long unsorted = Comparison.metric(Outcome.of(session(), sql.formatted("~id")), "peakMemory");
    assertThat(sorted).isPositive().isLessThan(unsorted / 5);
  }

  private static SparkSession session() {
    return LocalSpark.session("spark.kindling.tier=primitives");
  }
}
