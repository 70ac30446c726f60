package dev.kindling.exec;

import dev.kindling.kernels.Tier;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** An operator's metrics in Spark's SQL tab. */
record Counters(SQLMetric rowsOut, List<SQLMetric> byTier) implements Serializable {
  static Counters create(SparkContext spark) {
    return new Counters(
        SQLMetrics.createMetric(spark, "number of output rows"),
        Stream.of(Tier.values())
            .map(tier -> SQLMetrics.createMetric(spark, "rows on the " + tier + " tier"))
            .toList());
  }

  SQLMetric rowsIn(Tier tier) {
    return byTier.get(tier.ordinal());
  }

  Map<String, SQLMetric> byName() {
    Map<String, SQLMetric> metrics = new HashMap<>(Map.of("numOutputRows", rowsOut));
    Stream.of(Tier.values()).forEach(tier -> metrics.put("rows_" + tier, rowsIn(tier)));
    return metrics;
  }
}
