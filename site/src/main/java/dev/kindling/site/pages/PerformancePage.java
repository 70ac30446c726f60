package dev.kindling.site.pages;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.kindling.site.analysis.Engine;
import dev.kindling.site.analysis.Reading;
import dev.kindling.site.analysis.Suites;
import dev.kindling.site.figures.ClassAndQuery;
import dev.kindling.site.results.Run;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The view of docs/performance.md and of the README's table. */
record PerformancePage(Scoreboard board, List<Section> sections, boolean hasClassAndQuery) {

  /** One run: where it is from, and its targets. */
  record Section(String title, Run run, List<Target> targets) {
    String samples() {
      List<Integer> counts =
          Reading.of(run).stream()
              .filter(reading -> reading.quantity().isTime() && !reading.isTotal())
              .map(reading -> reading.measurement().samples().size())
              .sorted()
              .toList();
      return counts.isEmpty() ? "1" : range(counts, Object::toString);
    }

    String command() {
      return Markdown.code(run.command());
    }

    boolean hasTargets() {
      return !targets.isEmpty();
    }
  }

  /** The cases of one benchmark that share a goal. With several, each text is a range. */
  record Target(List<Reading> readings) {
    String name() {
      Reading first = readings.getFirst();
      return readings.size() == 1
          ? Words.subject(first)
          : first.measurement().benchmark() + ", " + Words.count(readings.size(), "case");
    }

    String median() {
      return range(
          readings.stream().sorted(comparingDouble(r -> r.value().median())).toList(),
          Words::median);
    }

    String ratio() {
      List<Reading> compared =
          readings.stream().filter(r -> r.ratio() != null).sorted(Reading.BY_RATIO).toList();
      return compared.isEmpty()
          ? ""
          : range(compared, Words::ratio) + Words.baseline(compared.getFirst());
    }

    String goal() {
      long missed = readings.stream().filter(Reading::missesGoal).count();
      return readings.getFirst().goal()
          + (missed == 0 ? "" : readings.size() == 1 ? ": missed" : ": " + missed + " missed");
    }
  }

  static PerformancePage of(List<Run> quoted) {
    return new PerformancePage(
        Scoreboard.of(quoted),
        quoted.stream().map(PerformancePage::section).toList(),
        ClassAndQuery.of(quoted).isPresent());
  }

  /** The usual whole workloads, and then the extremes among all single cases. */
  List<Scoreboard.Line> headlines() {
    var lines =
        new ArrayList<>(board.lines().stream().filter(it -> it.workload().usual()).toList());
    for (Engine engine : List.of(Engine.STOCK, Engine.COMET)) {
      board.ranked(engine).stream()
          .findFirst()
          .map(
              it ->
                  new Scoreboard.Line(
                      "Worst case against %s (%s)".formatted(engine.title(), it.name()),
                      it.workload(),
                      it.matchup()))
          .ifPresent(lines::add);
    }
    return lines;
  }

  String source() {
    return Scoreboard.source(headlines());
  }

  private static Section section(Run run) {
    List<Target> targets =
        Reading.of(run).stream()
            .filter(Reading::hasGoal)
            .collect(
                groupingBy(
                    r -> List.of(r.measurement().benchmark(), r.variant(), r.goal()),
                    LinkedHashMap::new,
                    toList()))
            .values()
            .stream()
            .map(Target::new)
            .toList();
    return new Section(Suites.title(run), run, targets);
  }

  private static <T> String range(List<T> sorted, Function<T, String> text) {
    return Stream.of(sorted.getFirst(), sorted.getLast())
        .map(text)
        .distinct()
        .collect(joining(" to "));
  }
}
