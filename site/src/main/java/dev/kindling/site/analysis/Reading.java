package dev.kindling.site.analysis;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.kindling.site.results.Measurement;
import dev.kindling.site.results.Quantity;
import dev.kindling.site.results.Run;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A measurement with what follows from it within its run.
 *
 * @param label its case, without the parameters that all cases of its benchmark share
 * @param reference the estimate of its baseline
 */
public record Reading(
    Run run, Measurement measurement, String label, Estimate value, @Nullable Estimate reference) {

  /** For readings that have a ratio: the worst first. */
  public static final Comparator<Reading> BY_RATIO =
      comparingDouble(reading -> Objects.requireNonNull(reading.ratio()).median());

  /** The run's readings, in the file's order. */
  public static List<Reading> of(Run run) {
    Map<Measurement.Case, Map<String, Estimate>> cases =
        run.measurements().stream()
            .collect(
                groupingBy(
                    Measurement::measuredCase,
                    toMap(Measurement::variant, m -> Totals.estimate(m, run))));
    Map<String, Map<String, String>> shared = sharedParameters(run);
    return run.measurements().stream()
        .map(
            m -> {
              Map<String, Estimate> variants = Objects.requireNonNull(cases.get(m.measuredCase()));
              Estimate value = Objects.requireNonNull(variants.get(m.variant()));
              Set<String> omitted = shared.getOrDefault(m.benchmark(), Map.of()).keySet();
              return new Reading(run, m, label(m, omitted), value, variants.get(m.baseline()));
            })
        .toList();
  }

  /**
   * What the labels of one run's readings leave out, such as "With rows 100 in: a; b. ", or
   * nothing.
   */
  public static String omittedFromLabels(List<Reading> readings) {
    Map<String, Map<String, String>> shared = sharedParameters(readings.getFirst().run);
    var benchmarks = new LinkedHashMap<String, Set<String>>();
    for (Reading reading : readings) {
      String benchmark = reading.measurement.benchmark();
      String words =
          parameters(shared.getOrDefault(benchmark, Map.of()), Set.of()).collect(joining(", "));
      benchmarks.computeIfAbsent(words, _ -> new LinkedHashSet<>()).add(benchmark);
    }
    boolean throughout = benchmarks.size() == 1;
    benchmarks.remove("");
    return benchmarks.entrySet().stream()
        .map(
            it ->
                "With %s %s. "
                    .formatted(
                        it.getKey(),
                        throughout ? "throughout" : "in: " + String.join("; ", it.getValue())))
        .collect(joining());
  }

  /** The same samples with another variant of the case as their baseline, and no target. */
  Reading against(Reading baseline) {
    Measurement m = measurement;
    var rebased =
        new Measurement(
            m.benchmark(),
            m.parameters(),
            m.variant(),
            baseline.variant(),
            m.unit(),
            m.samples(),
            null,
            null,
            m.tier());
    return new Reading(run, rebased, label, value, baseline.value);
  }

  /** Whether it is a sum or a mean of other readings. */
  public boolean isTotal() {
    return Totals.isTotal(measurement);
  }

  /** Whether its median is worse than its baseline's, be it only by noise. */
  public boolean isBehind() {
    return reference != null && value.median() > reference.median();
  }

  public String variant() {
    return measurement.variant();
  }

  public Quantity quantity() {
    return measurement.unit().quantity();
  }

  /** Its case with every parameter, for use away from its run. */
  public String fullLabel() {
    return label(measurement, Set.of());
  }

  /** Equal for the readings of different runs that measure the same thing. */
  public String key() {
    return Stream.concat(
            Stream.of(
                measurement.benchmark(), variant(), measurement.baseline(), quantity().name()),
            measurement.measuredCase().parameters().entrySet().stream()
                .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue())))
        .map(part -> Objects.toString(part, "").replace("\\", "\\\\").replace("/", "\\/"))
        .collect(joining("/"));
  }

  /** The baseline's median over this one's: above 1 is better. */
  public @Nullable Estimate ratio() {
    return reference == null ? null : reference.over(value);
  }

  public @Nullable Verdict verdict() {
    return reference == null ? null : Verdict.of(value, reference);
  }

  /** Whether it measures Kindling, rather than Spark, a peer or a model. */
  public boolean isKindling() {
    boolean named = variant().startsWith("kindling") && !variant().equals("kindling off");
    return named || hasGoal() || measurement.tier() != null;
  }

  public boolean hasGoal() {
    return measurement.target() != null || measurement.limit() != null;
  }

  public boolean missesGoal() {
    Double target = measurement.target();
    Double limit = measurement.limit();
    // Multiplied out, because a median of 0 has no ratio and yet meets any target.
    return (target != null && reference != null && reference.median() < target * value.median())
        || (limit != null && value.median() > measurement.unit().toBase(limit));
  }

  /** The target and the limit in words; empty if it has neither. */
  public String goal() {
    Double target = measurement.target();
    Double limit = measurement.limit();
    return Stream.of(
            target == null ? null : "at least " + Quantity.times(target),
            limit == null ? null : "at most " + quantity().format(measurement.unit().toBase(limit)))
        .filter(Objects::nonNull)
        .collect(joining(" and "));
  }

  /** For each benchmark, the parameters that are the same in all its cases. */
  private static Map<String, Map<String, String>> sharedParameters(Run run) {
    var shared = new HashMap<String, Map<String, String>>();
    for (Measurement m : run.measurements()) {
      shared
          .computeIfAbsent(m.benchmark(), _ -> new LinkedHashMap<>(m.parameters()))
          .entrySet()
          .retainAll(m.parameters().entrySet());
    }
    return shared;
  }

  private static String label(Measurement m, Set<String> omitted) {
    return Stream.concat(Stream.of(m.benchmark()), parameters(m.parameters(), omitted))
        .collect(joining(", "));
  }

  private static Stream<String> parameters(Map<String, String> parameters, Set<String> omitted) {
    return parameters.entrySet().stream()
        .filter(entry -> !omitted.contains(entry.getKey()))
        .map(entry -> entry.getKey() + " " + grouped(entry.getValue()));
  }

  private static String grouped(String value) {
    return value.matches("[1-9]\\d{4,}")
        ? String.format(Locale.ROOT, "%,d", new BigInteger(value))
        : value;
  }
}
