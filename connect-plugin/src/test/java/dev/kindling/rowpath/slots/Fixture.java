package dev.kindling.rowpath.slots;

import dev.kindling.testing.LocalSpark;
import org.apache.spark.metrics.source.CodegenMetrics;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;

/** A table of rows, with a column of each type. What is cheap over it stays in Spark. */
final class Fixture {
  private static final String COLUMNS =
      """
      SELECT id AS l, CAST(id AS INT) AS i, CAST(id % 7 AS INT) AS g, id % 2 = 0 AS z,
        IF(id % 9 = 0, NULL, CAST(id - 100 AS INT)) AS n,
        CAST(id % 100 AS TINYINT) AS b, CAST(id AS SMALLINT) AS s,
        CAST(id / 4 AS FLOAT) AS f, id / 8 AS x, CAST(id AS STRING) AS text,
        date_add(DATE'2020-01-01', CAST(id AS INT)) AS d,
        timestamp_seconds(id) AS ts, CAST(timestamp_seconds(id) AS TIMESTAMP_NTZ) AS ntz,
        make_time(0, CAST(id % 60 AS INT), 0) AS tm,
        make_ym_interval(0, CAST(id AS INT)) AS ym, make_dt_interval(CAST(id AS INT)) AS dt
      FROM range(0, 200, 1, 2)
      """;

  private static final LogicalPlan ROWS =
      LocalSpark.stock().sql(COLUMNS).coalesce(2).localCheckpoint().queryExecution().analyzed();

  private Fixture() {}

  static SparkSession slotted(String... settings) {
    return withTable(LocalSpark.session(settings));
  }

  static SparkSession stock(String... settings) {
    return withTable(LocalSpark.stock(settings));
  }

  private static SparkSession withTable(SparkSession session) {
    Dataset.ofRows(session, ROWS).createOrReplaceTempView("t");
    return session;
  }

  /** The classes that Janino has compiled in this JVM. */
  static long compiled() {
    return CodegenMetrics.METRIC_COMPILATION_TIME().getCount();
  }
}
