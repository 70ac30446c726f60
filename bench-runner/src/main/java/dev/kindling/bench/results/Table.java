package dev.kindling.bench.results;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Measurements as a text table: medians, ratios, and each target met or missed. */
public final class Table {
  private static final List<String> HEADER =
      List.of("case", "variant", "median", "range", "n", "ratio", "target", "tier");

  private Table() {}

  public static String of(List<Measurement> measurements) {
    List<List<String>> rows = new ArrayList<>(List.of(HEADER));
    String previous = "";
    for (Measurement measurement : measurements) {
      String label = measurement.ofCase().label();
      rows.add(row(label.equals(previous) ? "" : label, measurement, measurements));
      previous = label;
    }
    String layout =
        IntStream.range(0, HEADER.size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(1))
            .mapToObj(width -> "%-" + width + "s")
            .collect(joining("  "));
    return rows.stream()
        .map(row -> layout.formatted(row.toArray()).stripTrailing())
        .collect(joining("\n"));
  }

  /** One measurement on a line, for progress. */
  public static String brief(Measurement measurement) {
    return "%s: %s %s%s"
        .formatted(
            measurement.variant(),
            number(measurement.median()),
            measurement.unit().symbol(),
            measurement.tier() == null ? "" : " (" + measurement.tier() + ")");
  }

  private static List<String> row(String label, Measurement it, List<Measurement> all) {
    var spread = it.samples().stream().mapToDouble(Double::doubleValue).summaryStatistics();
    Optional<Double> ratio = ratio(it, all);
    return List.of(
        label,
        it.variant(),
        number(it.median()) + " " + it.unit().symbol(),
        spread.getCount() == 1 ? "" : number(spread.getMin()) + " to " + number(spread.getMax()),
        Long.toString(spread.getCount()),
        ratio.map(times -> number(times, RoundingMode.DOWN) + "x " + it.baseline()).orElse(""),
        verdict(it, ratio),
        it.tier() == null ? "" : it.tier());
  }

  private static Optional<Double> ratio(Measurement it, List<Measurement> all) {
    return all.stream()
        .filter(
            other -> other.variant().equals(it.baseline()) && other.ofCase().equals(it.ofCase()))
        .filter(baseline -> baseline.median() > 0 && it.median() > 0)
        .map(baseline -> baseline.median() / it.median())
        .findFirst();
  }

  private static String verdict(Measurement it, Optional<Double> ratio) {
    Double target = it.target();
    Double limit = it.limit();
    if (target != null && ratio.isPresent()) {
      return number(target) + "x: " + (ratio.get() >= target ? "met" : "MISSED");
    }
    if (limit != null) {
      return "at most " + number(limit) + ": " + (it.median() <= limit ? "met" : "MISSED");
    }
    return "";
  }

  private static String number(double value) {
    return number(value, RoundingMode.HALF_UP);
  }

  /** A ratio is rounded down, so that one which misses its target never reads as equal to it. */
  private static String number(double value, RoundingMode rounding) {
    return BigDecimal.valueOf(value)
        .round(new MathContext(value < 1000 ? 3 : 4, rounding))
        .stripTrailingZeros()
        .toPlainString();
  }
}
