package dev.kindling.site.analysis;

import dev.kindling.site.results.Measurement;
import dev.kindling.site.results.Run;
import java.util.HashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** The measurements that stand for a set of queries: a sum, or a geometric mean. */
final class Totals {
  private static final Pattern NAME =
      Pattern.compile("(.+), (summed|geometric mean)(, against \\w+)?");

  /** The parameter of a sum that lacks some of its queries, such as "20 of 22". */
  static final String PARTIAL = "queries";

  static final String QUERY = "query";

  private Totals() {}

  static boolean isTotal(Measurement measurement) {
    return NAME.matcher(measurement.benchmark()).matches();
  }

  static boolean isWhole(Measurement measurement) {
    return isTotal(measurement) && !measurement.parameters().containsKey(PARTIAL);
  }

  static boolean isSum(Measurement total) {
    return total.benchmark().contains(", summed");
  }

  /** What is added up: "the 22", for "the 22, summed". */
  static String subject(Measurement total) {
    return NAME.matcher(total.benchmark()).replaceFirst("$1");
  }

  /** The suites name a part "each of the 22" for "the 22", or "panel" for "panels". */
  static Predicate<Measurement> partOf(Measurement total) {
    String subject = subject(total);
    return part -> {
      var parameters = new HashMap<>(total.parameters());
      parameters.remove(PARTIAL);
      parameters.put(QUERY, part.parameters().getOrDefault(QUERY, ""));
      return part.parameters().equals(parameters)
          && part.variant().equals(total.variant())
          && (part.benchmark().endsWith(subject) || subject.equals(part.benchmark() + "s"));
    };
  }

  /**
   * A total has one sample, so its noise is its parts': all at their least, to all at their most.
   */
  static Estimate estimate(Measurement measurement, Run run) {
    Estimate own = Estimate.of(measurement);
    if (!isWhole(measurement)) {
      return own;
    }
    List<Estimate> parts =
        run.measurements().stream().filter(partOf(measurement)).map(Estimate::of).toList();
    if (parts.isEmpty()) {
      return own;
    }
    return new Estimate(
        own.median(),
        Math.min(own.median(), combine(measurement, parts.stream().mapToDouble(Estimate::low))),
        Math.max(own.median(), combine(measurement, parts.stream().mapToDouble(Estimate::high))),
        parts.stream().allMatch(Estimate::judged));
  }

  private static double combine(Measurement total, DoubleStream parts) {
    return isSum(total) ? parts.sum() : Math.exp(parts.map(Math::log).average().orElseThrow());
  }
}
