package dev.kindling.expression;

import dev.kindling.kernels.Tier;
import java.io.Serializable;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** What an operator's expressions show in Spark's SQL tab. */
public record ProcessorMetrics(
    SQLMetric onSpark,
    SQLMetric onPrimitives,
    SQLMetric onFused,
    SQLMetric reevaluated,
    SQLMetric time)
    implements Serializable {

  public static ProcessorMetrics create(SparkContext spark) {
    return new ProcessorMetrics(
        rowsOn(spark, Tier.SPARK),
        rowsOn(spark, Tier.PRIMITIVES),
        rowsOn(spark, Tier.FUSED),
        SQLMetrics.createMetric(spark, "batches evaluated again by Spark"),
        SQLMetrics.createNanoTimingMetric(spark, "time in expressions", -1));
  }

  public Map<String, SQLMetric> byName() {
    return Map.of(
        "rows_spark",
        onSpark,
        "rows_primitives",
        onPrimitives,
        "rows_fused",
        onFused,
        "reevaluated",
        reevaluated,
        "time",
        time);
  }

  SQLMetric rowsOn(Tier tier) {
    return switch (tier) {
      case SPARK -> onSpark;
      case PRIMITIVES -> onPrimitives;
      case FUSED -> onFused;
    };
  }

  private static SQLMetric rowsOn(SparkContext spark, Tier tier) {
    return SQLMetrics.createMetric(spark, "rows on the " + tier + " tier");
  }
}
