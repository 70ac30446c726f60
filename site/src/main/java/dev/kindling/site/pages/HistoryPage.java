package dev.kindling.site.pages;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.kindling.site.analysis.Change;
import dev.kindling.site.analysis.Estimate;
import dev.kindling.site.analysis.Reading;
import dev.kindling.site.analysis.Verdict;
import dev.kindling.site.figures.Axis;
import dev.kindling.site.results.Quantity;
import dev.kindling.site.results.Run;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;

/** A suite's ratios over time. Each machine has a chart of its own, on an axis that they share. */
record HistoryPage(String suite, List<Link> suites, List<Comparison> comparisons) {

  /** One benchmark's variant against its baseline, in each of the benchmark's cases. */
  record Comparison(String name, List<Benchmark> benchmarks) {}

  record Benchmark(String key, String label, String parameters, List<Line> lines) {}

  record Line(String setting, Axis axis, List<Point> points) {
    String json() {
      return Resources.json(this);
    }

    List<Point> newestFirst() {
      return points.reversed();
    }
  }

  /** A run's ratio; previous and change are empty for the first on its line. */
  record Point(
      String id,
      String when,
      String revision,
      Estimate ratio,
      String text,
      String noise,
      String previous,
      String change,
      boolean worse) {}

  /** Takes the suite's runs, oldest first. */
  static HistoryPage of(String suite, List<Run> runs, List<Run> featured) {
    // Kindling's totals lead. The sort is stable, so the rest keep the order of the newest run.
    List<Reading> readings =
        runs.reversed().stream()
            .flatMap(run -> Reading.of(run).stream())
            .filter(reading -> reading.ratio() != null)
            .sorted(
                comparing((Reading reading) -> !reading.isKindling())
                    .thenComparing(reading -> !reading.isTotal()))
            .toList();
    return new HistoryPage(
        suite,
        featured.stream()
            .map(
                run ->
                    new Link(
                        "history/" + run.suite() + ".html", run.suite(), run.suite().equals(suite)))
            .toList(),
        split(readings, reading -> name(reading.measurement().benchmark(), reading)).stream()
            .map(HistoryPage::comparison)
            .toList());
  }

  boolean hasBenchmarks() {
    return !comparisons.isEmpty();
  }

  private static Comparison comparison(List<Reading> readings) {
    Reading first = readings.getFirst();
    return new Comparison(
        name(first.measurement().benchmark(), first),
        split(readings, Reading::key).stream().map(HistoryPage::benchmark).toList());
  }

  private static String name(String subject, Reading reading) {
    return "%s: %s against %s"
        .formatted(subject, reading.variant(), reading.measurement().baseline());
  }

  private static Benchmark benchmark(List<Reading> newestFirst) {
    Reading newest = newestFirst.getFirst();
    List<Estimate> ratios = newestFirst.stream().map(r -> requireNonNull(r.ratio())).toList();
    Axis axis =
        Axis.ratios(
            ratios.stream().mapToDouble(Estimate::low).min().orElseThrow(),
            ratios.stream().mapToDouble(Estimate::high).max().orElseThrow(),
            Quantity::times);
    String parameters = newest.fullLabel().substring(newest.measurement().benchmark().length());
    return new Benchmark(
        newest.key(),
        name(newest.fullLabel(), newest),
        parameters.isEmpty() ? "the only one" : parameters.substring(", ".length()),
        split(newestFirst, reading -> reading.run().setting()).stream()
            .map(line -> new Line(line.getFirst().run().setting(), axis, points(line.reversed())))
            .toList());
  }

  private static List<Point> points(List<Reading> oldestFirst) {
    var points = new ArrayList<Point>();
    Reading previous = null;
    for (Reading reading : oldestFirst) {
      Run run = reading.run();
      Estimate ratio = requireNonNull(reading.ratio());
      Verdict change = previous == null ? null : new Change(previous, reading).verdict();
      points.add(
          new Point(
              run.id(),
              run.when(),
              run.revision(),
              ratio,
              Words.ratio(reading),
              Words.noise(ratio, Quantity::times),
              previous == null ? "" : previous.run().id(),
              change == null ? "" : change.words(reading.quantity()),
              change == Verdict.WORSE));
      previous = reading;
    }
    return points;
  }

  private static Collection<List<Reading>> split(
      List<Reading> readings, Function<Reading, String> key) {
    return readings.stream().collect(groupingBy(key, LinkedHashMap::new, toList())).values();
  }
}
