package dev.kindling.site.results;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The samples of one variant of one case. Less is better in every unit. */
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

  /** A benchmark with its parameters, whatever their order in the file. */
  public record Case(String benchmark, Map<String, String> parameters) {}

  public Case measuredCase() {
    return new Case(benchmark, new TreeMap<>(parameters));
  }
}
