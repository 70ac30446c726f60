package dev.kindling.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.testing.Edge;
import java.nio.file.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What {@code kindling_queries()} and {@code require} mode say of the operators that stay in Spark.
 */
class ReasonsTest {
  private final SparkSession session = Edge.session(Edge.Source.PARQUET);

  @Test
  void aWholeQueryIsKindlings() {
    Row query =
        lastQuery(
            "SELECT a.c, sum(a.p), rank() OVER (ORDER BY sum(a.p)) FROM edge a JOIN edge b ON a.id"
                + " = b.id WHERE b.k > 3 GROUP BY ROLLUP (a.c) UNION ALL SELECT 'x', 1, 1 FROM"
                + " range(3) ORDER BY 1");
    assertThat(query.<String>getList(query.fieldIndex("reasons"))).isEmpty();
    assertThat(query.<Long>getAs("operators_kindling"))
        .isGreaterThan(8)
        .isEqualTo(query.getAs("operators"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT bitmap_construct_agg(id) FROM edge GROUP BY c | bitmap_construct_agg",
        "SELECT to_json(struct(k)) FROM edge | no kernel for to_json",
        "SELECT k + rand(1) FROM edge | rand, which is not deterministic",
        "SELECT id FROM edge TABLESAMPLE (10 PERCENT) | a sample",
      })
  void aReasonNamesTheRootCause(String sql, String reason) {
    Row query = lastQuery(sql);
    assertThat(query.<String>getList(query.fieldIndex("reasons")))
        .anyMatch(each -> each.contains(reason));
  }

  @Test
  void rowsEnterColumnsAfterATextScan(@TempDir Path folder) {
    session.range(5000).selectExpr("string(id % 7)").write().text(folder + "/rows");
    Row query = lastQuery("SELECT value, count(*) FROM text.`" + folder + "/rows` GROUP BY 1");
    assertThat(query.<String>getList(query.fieldIndex("reasons")))
        .containsExactly("the scan of Text files gives rows, not columns");
    assertThat(query.<Long>getAs("operators_kindling"))
        .isEqualTo(query.<Long>getAs("operators") - 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT max(x) FROM (SELECT hash(k) ^ spark_partition_id() AS x FROM edge)",
        "SELECT count(*), min(k) FROM edge WHERE rand(1) < 0.5",
        "SELECT max(id) FROM edge TABLESAMPLE (50 PERCENT) REPEATABLE (1)"
      })
  void aCheapAggregateWithoutKeysStaysWithSparksRows(String sql) {
    Row query = lastQuery(sql);
    assertThat(query.<String>getList(query.fieldIndex("reasons")))
        .anyMatch(each -> each.contains("would cost more than"));
  }

  @Test
  void whatCacheTableLeavesToSparkIsReported() {
    try {
      Row query = lastQuery("CACHE TABLE sounds AS SELECT soundex(s) FROM edge");
      assertThat(query.<String>getList(query.fieldIndex("reasons")))
          .anyMatch(each -> each.contains("soundex"));
      query = lastQuery("SELECT count(*) FROM sounds");
      assertThat(query.<String>getList(query.fieldIndex("reasons"))).isEmpty();
    } finally {
      session.sql("UNCACHE TABLE IF EXISTS sounds");
    }
  }

  @Test
  void aSessionSeesItsOwnQueriesNewestFirst() {
    SparkSession other = Edge.session(Edge.Source.PARQUET);
    other.sql("SELECT max(k) FROM edge").collectAsList();
    long first = lastQuery("SELECT min(k) FROM edge").getLong(0);
    long second = lastQuery("SELECT sum(k) FROM edge").getLong(0);
    assertThat(session.sql("SELECT execution_id FROM kindling_queries()").collectAsList())
        .extracting(row -> row.getLong(0))
        .containsExactly(second, first);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT c, max(array(k)) FROM edge GROUP BY ROLLUP (c)",
        "SELECT max(array(k)), count(DISTINCT i), count(DISTINCT j) FROM edge",
        "SELECT max(array(k)) FROM (SELECT k FROM edge UNION ALL SELECT i FROM edge)",
        "SELECT max(s COLLATE UTF8_LCASE) FROM edge GROUP BY k",
      })
  void requireRefusesAScanSideAggregateThatSparkWouldRun(String sql) {
    session.conf().set("spark.kindling.mode", "require");
    assertThatThrownBy(() -> session.sql(sql).collectAsList())
        .hasMessageContaining("spark.kindling.mode is require");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT c, max(s), count(DISTINCT i), count(DISTINCT j) FROM edge GROUP BY ROLLUP (c)",
        "SELECT max(k) FROM (SELECT k FROM edge UNION ALL SELECT i FROM edge)",
        "SELECT a.id FROM edge a JOIN edge b ON a.id = b.id AND hash(a.s) <= hash(b.c) ORDER BY"
            + " soundex(a.s)",
        "SELECT c, exp(max(k)) FROM edge GROUP BY c",
      })
  void requirePassesWhatRunsOnKernelsAndAnyJoinOrSort(String sql) {
    session.conf().set("spark.kindling.mode", "require");
    assertThat(session.sql(sql).collectAsList()).isNotEmpty();
  }

  private Row lastQuery(String sql) {
    SparkSession.setActiveSession(session);
    session.sql(sql).collectAsList();
    return session.sql("SELECT * FROM kindling_queries()").first();
  }
}
