package dev.kindling.site.pages;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.kindling.site.analysis.Reading;
import dev.kindling.site.analysis.Verdict;
import dev.kindling.site.figures.Figure;
import dev.kindling.site.results.Run;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The page of one run, which is also a suite's page when the run is its featured one.
 *
 * @param summary every case in one compact chart; null if the run has no whole workload
 */
record RunPage(
    Run run,
    String goals,
    Scoreboard board,
    @Nullable FigureView summary,
    List<FigureView> figures,
    List<Case> cases,
    List<String> engines,
    List<Link> runs) {

  /** A longer table is folded. */
  private static final int MOST_OPEN_ROWS = 40;

  record Case(String label, List<Row> rows) {}

  record Row(Reading reading) {
    String median() {
      return Words.median(reading);
    }

    String noise() {
      return Words.noise(reading.value(), reading.quantity()::format);
    }

    int samples() {
      return reading.measurement().samples().size();
    }

    String ratio() {
      return Words.ratio(reading);
    }

    String verdict() {
      return Words.standing(reading);
    }

    boolean worse() {
      return reading.verdict() == Verdict.WORSE;
    }

    String tier() {
      return Objects.toString(reading.measurement().tier(), "");
    }
  }

  static RunPage of(
      Run run,
      Scoreboard board,
      @Nullable Figure summary,
      List<Figure> figures,
      List<Run> runsOfSuite) {
    List<Reading> readings = Reading.of(run);
    return new RunPage(
        run,
        Words.goals(readings),
        board,
        summary == null ? null : new FigureView(summary),
        figures.stream().map(FigureView::new).toList(),
        readings.stream()
            .collect(
                groupingBy(Reading::fullLabel, LinkedHashMap::new, mapping(Row::new, toList())))
            .entrySet()
            .stream()
            .map(entry -> new Case(entry.getKey(), entry.getValue()))
            .toList(),
        run.engines().entrySet().stream()
            .map(e -> e.getKey() + " " + e.getValue())
            .sorted()
            .toList(),
        runsOfSuite.reversed().stream()
            .map(
                other ->
                    new Link(
                        "runs/" + other.id() + ".html",
                        other.when() + ", " + other.setting(),
                        other.id().equals(run.id())))
            .toList());
  }

  int rows() {
    return run.measurements().size();
  }

  boolean hasLongTable() {
    return rows() > MOST_OPEN_ROWS;
  }

  boolean knowsCommit() {
    return !run.commit().equals("unknown");
  }

  String duration() {
    long seconds = (long) run.seconds();
    return (seconds < 60 ? "" : seconds / 60 + " min ") + seconds % 60 + " s";
  }
}
