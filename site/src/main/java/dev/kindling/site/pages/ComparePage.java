package dev.kindling.site.pages;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.kindling.site.analysis.Change;
import dev.kindling.site.analysis.Estimate;
import dev.kindling.site.analysis.Reading;
import dev.kindling.site.results.Run;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The page that compares two runs. There are too many pairs to write each out, so the browser loads
 * the estimates of the two chosen runs and pairs them.
 *
 * @param before with after, the pair shown when the URL names none
 */
record ComparePage(List<Suite> suites, String before, String after, double leastChange) {

  record Suite(String name, List<Run> runs) {}

  /** Started is in seconds since 1970. */
  record RunData(
      String id, long started, String machine, boolean quick, List<ReadingData> readings) {}

  record ReadingData(
      String key,
      String label,
      String variant,
      boolean kindling,
      @Nullable String baseline,
      Estimate value,
      String valueText,
      @Nullable Estimate ratio,
      String ratioText) {}

  /** Takes all runs, oldest first. */
  static ComparePage of(List<Run> runs) {
    List<Suite> suites =
        runs.reversed().stream()
            .collect(groupingBy(Run::suite, TreeMap::new, toList()))
            .entrySet()
            .stream()
            .map(entry -> new Suite(entry.getKey(), entry.getValue()))
            .toList();
    Run after =
        runs.reversed().stream()
            .filter(run -> Change.predecessor(run, runs).isPresent())
            .findFirst()
            .orElse(runs.getLast());
    Run before = Change.predecessor(after, runs).orElse(after);
    return new ComparePage(suites, before.id(), after.id(), Estimate.LEAST_CHANGE);
  }

  /** A run's data as a script, which unlike a fetch also loads from a file: URL. */
  static String script(Run run) {
    List<ReadingData> readings =
        Reading.of(run).stream()
            .map(
                r ->
                    new ReadingData(
                        r.key(),
                        r.fullLabel(),
                        r.variant(),
                        r.isKindling(),
                        r.measurement().baseline(),
                        r.value(),
                        Words.median(r),
                        r.ratio(),
                        Words.ratio(r)))
            .toList();
    var data =
        new RunData(
            run.id(), run.started().getEpochSecond(), run.machine().label(), run.quick(), readings);
    return "document.currentScript.dispatchEvent(new CustomEvent(\"run\", {detail: "
        + Resources.json(data)
        + "}));\n";
  }
}
