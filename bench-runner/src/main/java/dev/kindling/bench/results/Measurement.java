package dev.kindling.bench.results;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One variant of one case. {@code results/schema.json} says what each field means. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Measurement(
    String benchmark,
    Map<String, String> parameters,
    String variant,
    @Nullable String baseline,
    Unit unit,
    List<Double> samples,
    @Nullable Double target,
    @Nullable Double limit,
    @Nullable String tier) {

  public Measurement against(String other) {
    return new Measurement(
        benchmark, parameters, variant, other, unit, samples, target, limit, tier);
  }

  /** With the least ratio to its baseline that meets the target. */
  public Measurement atLeast(@Nullable Double ratio) {
    return new Measurement(
        benchmark, parameters, variant, baseline, unit, samples, ratio, limit, tier);
  }

  /** With the greatest median that meets the target. */
  public Measurement atMost(double most) {
    return new Measurement(
        benchmark, parameters, variant, baseline, unit, samples, target, most, tier);
  }

  public Measurement on(@Nullable String tiers) {
    return new Measurement(
        benchmark, parameters, variant, baseline, unit, samples, target, limit, tiers);
  }

  public Case ofCase() {
    return new Case(benchmark, parameters, unit);
  }

  public double median() {
    return median(samples);
  }

  public static double median(List<Double> samples) {
    List<Double> sorted = samples.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
