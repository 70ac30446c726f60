package dev.kindling.bench.race;

import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entrant's times, in the order taken.
 *
 * @param tier where Kindling ran the rows; null for another engine
 */
public record Laps(String variant, List<Double> millis, @Nullable String tier) {
  public Measurement in(Case of) {
    return of.measured(variant, millis).on(tier);
  }

  /** In nanoseconds a row. */
  public Measurement perRow(Case of, long rows) {
    return of.measured(variant, millis.stream().map(ms -> ms * 1e6 / rows).toList()).on(tier);
  }

  public Laps with(List<Double> otherMillis) {
    return new Laps(variant, otherMillis, tier);
  }

  public double median() {
    return Measurement.median(millis);
  }
}
