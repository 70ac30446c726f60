package dev.kindling.exec;

import dev.kindling.kernels.Tier;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** An operator's metrics in Spark's SQL tab. */
record Counters(
    SQLMetric rowsOut, Map<Tier, SQLMetric> byTier, SQLMetric reevaluated, SQLMetric time)
    implements Serializable {
  static Counters create(SparkContext spark) {
    Map<Tier, SQLMetric> byTier = new EnumMap<>(Tier.class);
    for (Tier tier : Tier.values()) {
      byTier.put(tier, SQLMetrics.createMetric(spark, "rows on the " + tier + " tier"));
    }
    return new Counters(
        SQLMetrics.createMetric(spark, "number of output rows"),
        byTier,
        SQLMetrics.createMetric(spark, "batches evaluated again by Spark"),
        SQLMetrics.createNanoTimingMetric(spark, "time in expressions", -1));
  }

  SQLMetric rowsIn(Tier tier) {
    return Objects.requireNonNull(byTier.get(tier));
  }

  Map<String, SQLMetric> byName() {
    Map<String, SQLMetric> metrics =
        new HashMap<>(Map.of("numOutputRows", rowsOut, "reevaluated", reevaluated, "time", time));
    byTier.forEach((tier, metric) -> metrics.put("rows_" + tier, metric));
    return metrics;
  }
}
