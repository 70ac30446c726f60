package dev.kindling.bench.suites;

import dev.kindling.bench.race.Pace;
import dev.kindling.bench.results.Case;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the command line asks of every suite. Null leaves a choice to the suite.
 *
 * @param only selects the cases whose label it finds a match in
 * @param rows the size of the large tables
 * @param scale the scale factor of TPC-H and TPC-DS
 * @param budget how long one engine is timed on one repeated query
 */
public record Options(
    boolean quick,
    boolean peers,
    @Nullable Pattern only,
    @Nullable Long rows,
    @Nullable BigDecimal scale,
    @Nullable Duration budget) {

  /** Whether the run differs from the full one, for which the targets are stated. */
  public boolean reduced() {
    return quick || only != null || rows != null || budget != null || scale != null;
  }

  /** As they would be typed, each after a space. */
  public String asArguments() {
    return (quick ? " --quick" : "")
        + (peers ? " --peers" : "")
        + (only == null ? "" : " --only '" + only + "'")
        + (rows == null ? "" : " --rows " + rows)
        + (scale == null ? "" : " --scale " + scale.toPlainString())
        + (budget == null ? "" : " --budget " + budget.toSeconds());
  }

  long largeRows() {
    return rows != null ? rows : pick(20_000_000L, 2_000_000L);
  }

  String scaleOr(String usual) {
    return scale != null ? scale.stripTrailingZeros().toPlainString() : pick(usual, "0.01");
  }

  boolean selects(Case of) {
    return only == null || only.matcher(of.label()).find();
  }

  /** The pace of a repeated query. */
  Pace steady(int warmUps, Duration usual) {
    return Pace.steady(
        pick(warmUps, Math.max(1, warmUps / 3)),
        budget != null ? budget : pick(usual, usual.dividedBy(3)));
  }

  <T> T pick(T usual, T whenQuick) {
    return quick ? whenQuick : usual;
  }
}
