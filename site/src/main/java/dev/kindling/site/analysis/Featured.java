package dev.kindling.site.analysis;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;

import dev.kindling.site.results.Run;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Chooses the run that stands for each suite. */
public final class Featured {
  /** From the whole query down to its parts. Any other suite follows, by name. */
  private static final List<String> ORDER =
      List.of(
          "throughput",
          "tpch",
          "tpcds",
          "shop",
          "grouping",
          "cold-start",
          "young-server",
          "literals",
          "codegen",
          "execution-models");

  private Featured() {}

  /**
   * For each suite its newest run, preferring a full run to a reduced one, and then the machine
   * that has run the most suites, so that the front page does not mix machines without need.
   *
   * @param runs oldest first
   */
  public static List<Run> of(List<Run> runs) {
    Map<String, List<Run>> bySetting = runs.stream().collect(groupingBy(Run::setting));
    Comparator<List<Run>> preferred =
        Comparator.<List<Run>, Boolean>comparing(group -> !group.getFirst().quick())
            .thenComparingLong(group -> group.stream().map(Run::suite).distinct().count())
            .<Instant>thenComparing(group -> group.getLast().started());
    var featured = new LinkedHashMap<String, Run>();
    bySetting.values().stream()
        .sorted(preferred)
        .flatMap(List::stream)
        .forEachOrdered(run -> featured.put(run.suite(), run));
    return featured.values().stream()
        .sorted(comparingInt(Featured::rank).thenComparing(Run::suite))
        .toList();
  }

  private static int rank(Run run) {
    return ORDER.contains(run.suite()) ? ORDER.indexOf(run.suite()) : ORDER.size();
  }
}
