package dev.kindling.site.analysis;

import static java.util.stream.Collectors.toMap;

import dev.kindling.site.results.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One measurement in two runs. compare.js judges a pair of runs by the same rules. */
public record Change(Reading before, Reading after) {

  /** The measurements that both runs have, in the second's order. */
  public static List<Change> between(Run before, Run after) {
    Map<String, Reading> earlier = Reading.of(before).stream().collect(toMap(Reading::key, r -> r));
    var changes = new ArrayList<Change>();
    for (Reading reading : Reading.of(after)) {
      Reading match = earlier.get(reading.key());
      if (match != null) {
        changes.add(new Change(match, reading));
      }
    }
    return changes;
  }

  /** The newest earlier run of the same suite and size on the same kind of machine. */
  public static Optional<Run> predecessor(Run run, List<Run> runs) {
    return runs.stream()
        .filter(
            other -> other.suite().equals(run.suite()) && other.started().isBefore(run.started()))
        .filter(
            other ->
                other.machine().label().equals(run.machine().label())
                    && other.quick() == run.quick())
        .max(Comparator.comparing(Run::started));
  }

  /** Judged by the ratio where there is one, because a slow day slows the baseline too. */
  public Verdict verdict() {
    Estimate was = before.ratio();
    Estimate is = after.ratio();
    // A ratio is better when it is larger, so the old one takes the place of the cost.
    return was != null && is != null
        ? Verdict.of(was, is)
        : Verdict.of(after.value(), before.value());
  }
}
