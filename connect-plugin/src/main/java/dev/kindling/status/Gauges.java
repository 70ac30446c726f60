package dev.kindling.status;

import com.codahale.metrics.CachedGauge;
import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Puts the stats in Spark's metrics system. */
public final class Gauges {
  private Gauges() {}

  public static void register(MetricRegistry registry, Supplier<Map<String, Long>> stats) {
    // A sink reads the gauges one by one, and a reading asks every executor.
    Gauge<Map<String, Long>> reading =
        new CachedGauge<>(1, TimeUnit.SECONDS) {
          @Override
          protected Map<String, Long> loadValue() {
            return stats.get();
          }
        };
    for (String name : stats.get().keySet()) {
      registry.registerGauge(name, () -> reading.getValue().getOrDefault(name, 0L));
    }
  }
}
