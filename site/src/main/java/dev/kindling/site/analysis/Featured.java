package dev.kindling.site.analysis;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.kindling.site.results.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Chooses the run that stands for each suite. */
public final class Featured {
  /** Runs this close in time count as equally new: one round of them, on several machines. */
  private static final Duration ONE_ROUND = Duration.ofDays(2);

  /** The runner's options that change the size of the data. */
  private static final Pattern RESIZED = Pattern.compile("--(quick|rows|scale)\\b");

  private Featured() {}

  /**
   * For each suite its newest representative run, or its newest if it has none. Within a round, the
   * machine that has run the most suites wins, so that a page does not mix machines without need.
   */
  public static List<Run> of(List<Run> runs) {
    List<List<Run>> candidates =
        runs.stream().collect(groupingBy(Run::suite)).values().stream()
            .map(Featured::lastRound)
            .toList();
    Map<String, Long> suitesOfMachine =
        candidates.stream()
            .flatMap(round -> round.stream().map(run -> run.machine().label()).distinct())
            .collect(groupingBy(machine -> machine, counting()));
    Comparator<Run> preferred =
        Comparator.<Run>comparingLong(
                run -> suitesOfMachine.getOrDefault(run.machine().label(), 0L))
            .thenComparing(Run::started);
    return candidates.stream()
        .map(round -> round.stream().max(preferred).orElseThrow())
        .sorted(Suites.ORDER)
        .toList();
  }

  /**
   * The featured runs, each followed by its suite's newest run of a workload at a larger scale.
   *
   * @param runs oldest first
   */
  public static List<Run> withLargerScales(List<Run> runs) {
    var quoted = new ArrayList<Run>();
    for (Run featured : of(runs)) {
      quoted.add(featured);
      runs.reversed().stream()
          .filter(run -> run.suite().equals(featured.suite()))
          .filter(run -> scale(run) > Math.max(1, scale(featured)))
          .findFirst()
          .ifPresent(quoted::add);
    }
    return quoted;
  }

  /** The largest scale factor of the run's whole workloads, or 0. */
  static int scale(Run run) {
    return run.measurements().stream()
        .filter(Totals::isWhole)
        .map(total -> total.parameters().getOrDefault("scale", ""))
        .filter(scale -> scale.matches("\\d{1,9}"))
        .mapToInt(Integer::parseInt)
        .max()
        .orElse(0);
  }

  private static List<Run> lastRound(List<Run> ofSuite) {
    List<Run> representative = ofSuite.stream().filter(Featured::isRepresentative).toList();
    List<Run> runs = representative.isEmpty() ? ofSuite : representative;
    Instant newest = runs.stream().map(Run::started).max(Comparator.naturalOrder()).orElseThrow();
    return runs.stream().filter(run -> run.started().isAfter(newest.minus(ONE_ROUND))).toList();
  }

  /** A full run, or a reduced one that still has a whole workload at its full size. */
  private static boolean isRepresentative(Run run) {
    return !run.quick()
        || (run.measurements().stream().anyMatch(Totals::isWhole)
            && !RESIZED.matcher(run.command()).find());
  }
}
