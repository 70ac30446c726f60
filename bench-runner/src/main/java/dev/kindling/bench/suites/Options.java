package dev.kindling.bench.suites;

import dev.kindling.bench.engines.Fleet;
import dev.kindling.bench.race.Pace;
import dev.kindling.bench.results.Case;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the command line asks of every suite. Null leaves a choice to the suite.
 *
 * @param only selects the cases whose label it finds a match in
 * @param rows the size of the large tables
 * @param scale the scale factor of TPC-H and TPC-DS
 * @param budget how long one engine is timed on one repeated query
 * @param samples how often it is timed on that query, in place of a budget
 * @param warmUps how often it runs that query first
 * @param without the entrants to leave out, from {@link #OPTIONAL}
 */
public record Options(
    boolean quick,
    boolean peers,
    @Nullable Pattern only,
    @Nullable Long rows,
    @Nullable BigDecimal scale,
    @Nullable Duration budget,
    @Nullable Integer samples,
    @Nullable Integer warmUps,
    List<String> without) {

  static final String AVX2 = "avx2";
  static final String INTERPRETED = "interpreted";

  /** The entrants that {@code --without} can name. */
  public static final List<String> OPTIONAL =
      List.of(AVX2, INTERPRETED, Fleet.COMET, Fleet.DUCKDB, Fleet.STOCK);

  /** Whether the run differs from the full one, for which the targets are stated. */
  public boolean reduced() {
    return quick
        || only != null
        || rows != null
        || budget != null
        || scale != null
        || samples != null
        || warmUps != null
        || !has(Fleet.STOCK);
  }

  /** As they would be typed, each after a space. */
  public String asArguments() {
    return (quick ? " --quick" : "")
        + (peers ? " --peers" : "")
        + (only == null ? "" : " --only '" + only + "'")
        + (rows == null ? "" : " --rows " + rows)
        + (scale == null ? "" : " --scale " + scale.toPlainString())
        + (budget == null ? "" : " --budget " + budget.toSeconds())
        + (samples == null ? "" : " --samples " + samples)
        + (warmUps == null ? "" : " --warm-ups " + warmUps)
        + (without.isEmpty() ? "" : " --without " + String.join(",", without));
  }

  boolean has(String entrant) {
    return !without.contains(entrant);
  }

  boolean hasPeer(String peer) {
    return peers && has(peer);
  }

  boolean hasAvx2() {
    return has(AVX2) && Fleet.hasAvx512();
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
  Pace steady(int usualWarmUps, Duration usual) {
    int first = warmUps != null ? warmUps : pick(usualWarmUps, Math.max(1, usualWarmUps / 3));
    return samples != null
        ? Pace.exactly(samples, 1).afterWarmUps(first)
        : Pace.steady(first, budget != null ? budget : pick(usual, usual.dividedBy(3)));
  }

  <T> T pick(T usual, T whenQuick) {
    return quick ? whenQuick : usual;
  }
}
