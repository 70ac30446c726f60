package dev.kindling.bench.results;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A benchmark with its parameters: what the variants that are compared have in common. */
public record Case(String benchmark, Map<String, String> parameters, Unit unit) {
  public static Case of(String benchmark, Unit unit) {
    return new Case(benchmark, Map.of(), unit);
  }

  public Case with(String parameter, Object value) {
    Map<String, String> more = new LinkedHashMap<>(parameters);
    more.put(parameter, value.toString());
    return new Case(benchmark, more, unit);
  }

  /** Another benchmark with the same parameters. */
  public Case as(String otherBenchmark, Unit otherUnit) {
    return new Case(otherBenchmark, parameters, otherUnit);
  }

  public Measurement measured(String variant, List<Double> samples) {
    return new Measurement(benchmark, parameters, variant, null, unit, samples, null, null, null);
  }

  /** Such as {@code ladder entries=16 rows=100}. Progress shows it and {@code --only} reads it. */
  public String label() {
    return parameters.entrySet().stream()
        .map(parameter -> " " + parameter.getKey() + "=" + parameter.getValue())
        .collect(joining("", benchmark, ""));
  }
}
