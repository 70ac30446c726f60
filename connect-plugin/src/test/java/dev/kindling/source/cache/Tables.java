package dev.kindling.source.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.spark.Scala;
import dev.kindling.testing.LocalSpark;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.StructField;

/** The tables that the cache is tested on, and ways to look at a cached one. */
final class Tables {
  static final String BATCH_SIZE = "spark.sql.inMemoryColumnarStorage.batchSize=";

  /** The types that {@code edge} lacks, each with nulls, and with few and with many values. */
  static final String EXOTIC =
      """
      SELECT id, NULL AS nothing, cast(NULL AS string) AS no_text, 7 AS seven,
        if(id % 5 = 0, NULL, make_interval(n, 1, 0, -n, 0, 0, n)) AS calendar,
        if(id % 6 = 0, NULL, make_time(n % 24, n % 60, 1.5)) AS clock,
        if(id % 7 = 0, NULL, cast(repeat('xy', n % 90) AS binary)) AS bytes,
        if(id % 8 = 0, NULL, concat(if(id % 2 = 0, 'a', 'B'), id) COLLATE UTF8_LCASE) AS folded,
        cast(n % 9 AS char(3)) AS fixed, cast(n AS varchar(9)) AS bounded,
        if(id % 9 = 0, NULL, cast((id - 300) * id * id AS decimal(38, 4))) AS narrow,
        if(id % 10 = 0, NULL, cast(n - 300 AS decimal(38, 0)) * 1234567890123456789012345) AS wide,
        if(id % 11 = 0, NULL, parse_json(concat('{"k":[', id, ',"v"]}'))) AS json,
        if(id % 12 = 0, NULL,
          st_geomfromwkb(X'0101000000000000000000F03F0000000000000040')) AS place,
        if(id % 13 = 0, NULL, array(n, NULL, n % 3)) AS ints,
        if(id % 14 = 0, NULL, map(string(n), array(n / 3), 'none', NULL)) AS lookup,
        if(id % 15 = 0, NULL, named_struct(
          'flag', n % 2 = 0, 'y', tinyint(n % 100), 'h', smallint(n), 'f', float(n), 'void', NULL,
          'money', cast(n AS decimal(30, 2)), 'span', make_interval(n), 'v', parse_json(string(n)),
          'inner', if(n % 4 = 0, NULL, struct(id, string(n % 3), binary('b'))),
          'maps', array(map(n, struct(n)), NULL))) AS record,
        array_repeat(struct(n % 2, array()), n % 3) AS repeated, struct() AS empty
      FROM (SELECT id, int(id) AS n FROM range(0, 1100, 1, 1))
      """;

  private Tables() {}

  static String edge() {
    try (InputStream in = Tables.class.getResourceAsStream("/conformance/edge.sql")) {
      return new String(requireNonNull(in).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A session on Spark's own plans, so that the cache is all there is of Kindling. */
  static SparkSession session(String... settings) {
    SparkSession spark = LocalSpark.stock(settings);
    spark.conf().set("spark.sql.adaptive.enabled", false);
    spark.conf().set("spark.sql.geospatial.enabled", true);
    spark.conf().set("spark.sql.preserveCharVarcharTypeInfo", true);
    return spark;
  }

  /** The rows of a query, planned now. Their bytes tell -0.0 from 0.0, and show stray padding. */
  static List<UnsafeRow> rows(Dataset<Row> query) {
    return rows(query.select("*").queryExecution().executedPlan());
  }

  static List<UnsafeRow> rows(SparkPlan plan) {
    List<UnsafeRow> rows = Arrays.stream(plan.executeCollect()).map(UnsafeRow.class::cast).toList();
    // Spark leaves an earlier row's bytes in the room of a null calendar interval.
    StructField[] fields = plan.schema().fields();
    for (int field = 0; field < fields.length; field++) {
      for (UnsafeRow row : rows) {
        if (fields[field].dataType() instanceof CalendarIntervalType && row.isNullAt(field)) {
          row.setInterval(field, null);
        }
      }
    }
    return rows;
  }

  static InMemoryTableScanExec scan(Dataset<Row> query) {
    return (InMemoryTableScanExec)
        query.select("*").queryExecution().executedPlan().collectLeaves().head();
  }

  static List<CachedBatch> batches(Dataset<Row> cached) {
    RDD<CachedBatch> stored = scan(cached).baseCacheRDD();
    return stored.toJavaRDD().collect();
  }

  /** The table's batches as a scan gives them. */
  static BatchIterator vectors(Dataset<Row> cached) {
    var output = scan(cached).relation().output();
    return new ScannedColumns(output, output).read(Scala.seq(batches(cached)).iterator());
  }
}
