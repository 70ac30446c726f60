package dev.kindling.operations;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/** A stateful stream over Parquet files, which each call starts again from its checkpoint. */
final class Streams {
  private Streams() {}

  /** Adds the step's rows to the input, and gives the stream's whole result. */
  static List<String> advance(SparkSession spark, Path folder, int step) throws Exception {
    SparkSession.setActiveSession(spark);
    String input = folder.resolve("input").toString();
    rows(spark, step, step + 1).write().mode("append").parquet(input);
    totals(spark.readStream().schema("id long").parquet(input))
        .writeStream()
        .outputMode("complete")
        .format("memory")
        .queryName("totals")
        .option("checkpointLocation", folder.resolve("checkpoint").toString())
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    return text(spark.table("totals"));
  }

  /** What {@link #advance} must give, from a batch query. */
  static List<String> expected(SparkSession stock, int step) {
    SparkSession.setActiveSession(stock);
    return text(totals(rows(stock, 0, step + 1)));
  }

  private static Dataset<Row> rows(SparkSession spark, int fromStep, int toStep) {
    return spark.range(3000L * fromStep, 3000L * toStep, 1, 1).toDF();
  }

  private static Dataset<Row> totals(Dataset<Row> rows) {
    return rows.where("id % 7 != 3")
        .selectExpr("quarter(date_from_unix_date(int(id))) AS q", "id * 3 AS v")
        .groupBy("q")
        .sum("v");
  }

  private static List<String> text(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(Row::toString).sorted().toList();
  }
}
