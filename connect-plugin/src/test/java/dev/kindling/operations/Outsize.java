package dev.kindling.operations;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Queries that are far larger than usual in one way. */
enum Outsize {
  COLUMNS(1000),
  AGGREGATES(1000),
  CASE_BRANCHES(1000),
  IN_VALUES(10_000),
  NESTING(500);

  final int size;

  Outsize(int size) {
    this.size = size;
  }

  Dataset<Row> query(SparkSession spark, int n) {
    SparkSession.setActiveSession(spark);
    Dataset<Long> range = spark.range(0, 2000, 1, 1);
    return switch (this) {
      case COLUMNS -> range.select(columns(n, k -> "id % 97 + " + k));
      case AGGREGATES -> range.select(columns(n, k -> "max(id ^ " + k + ")"));
      case CASE_BRANCHES ->
          range.selectExpr(
              "CASE " + list(n, " ", k -> "WHEN id = " + k + " THEN " + 3 * k) + " END");
      case IN_VALUES -> range.where("id IN (" + list(n, ", ", k -> "" + 7 * k) + ")").toDF();
      case NESTING -> range.select(nested(n).as("x"));
    };
  }

  /** Spark's own analyser needs more than the usual stack for these. Its other threads do not. */
  static void onDeepStack(Runnable work) throws Exception {
    FutureTask<Void> task = new FutureTask<>(work, null);
    Thread.ofPlatform().stackSize(16 << 20).start(task);
    task.get();
  }

  private static Column nested(int depth) {
    Column column = col("id");
    for (int k = 0; k < depth; k++) {
      column = column.bitwiseXOR(31L * k);
    }
    return column;
  }

  private static Column[] columns(int n, IntFunction<String> entry) {
    return IntStream.rangeClosed(1, n)
        .mapToObj(k -> expr(entry.apply(k)).as("c" + k))
        .toArray(Column[]::new);
  }

  private static String list(int n, String separator, IntFunction<String> entry) {
    return IntStream.rangeClosed(1, n).mapToObj(entry).collect(joining(separator));
  }
}
