package dev.kindling.cli.compare;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of the report.
 *
 * @param timing null if the query did not run in both modes
 */
record QueryReport(String name, QueryVerdict verdict, @Nullable Timing timing) {
  /** The median times, and how the last run with Kindling on was planned. */
  record Timing(double offMillis, double onMillis, ServerStatus.Coverage coverage) {
    Timing plus(Timing other) {
      return new Timing(
          offMillis + other.offMillis,
          onMillis + other.onMillis,
          new ServerStatus.Coverage(
              -1,
              coverage.operators() + other.coverage.operators(),
              coverage.onKindling() + other.coverage.onKindling(),
              List.of()));
    }
  }

  static QueryReport untimed(String name, QueryVerdict.Kind kind, String note) {
    return new QueryReport(name, new QueryVerdict(kind, note), null);
  }
}
