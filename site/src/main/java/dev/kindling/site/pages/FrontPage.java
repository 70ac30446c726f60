package dev.kindling.site.pages;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.kindling.site.analysis.Reading;
import dev.kindling.site.analysis.Verdict;
import dev.kindling.site.figures.Figure.Group;
import dev.kindling.site.figures.Figures;
import dev.kindling.site.results.Run;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The front page: what the featured runs say of Kindling against stock Spark. */
record FrontPage(
    List<String> sentences,
    @Nullable FigureView figure,
    List<Shortfall> shortfalls,
    List<Card> suites) {

  record Shortfall(String suite, String what, String why) {}

  record Card(Run run, String goals) {}

  /** A suite with more comparisons than this shows its best, its middle one and its worst. */
  private static final int ROWS_A_SUITE = 3;

  private static final Map<String, String> SUBJECTS =
      Map.of(
          "throughput", "warm queries over cached tables",
          "tpch", "queries derived from TPC-H",
          "tpcds", "queries derived from TPC-DS",
          "shop", "everyday reports and ETL jobs",
          "dashboards", "small queries from PySpark",
          "grouping", "grouped aggregates",
          "cold-start", "cold starts",
          "young-server", "queries on a server a minute old",
          "literals", "queries with a new constant");

  static FrontPage of(List<Run> featured) {
    List<Reading> readings = featured.stream().flatMap(run -> Reading.of(run).stream()).toList();
    List<Reading> ranked =
        readings.stream()
            .filter(FrontPage::isHeadline)
            .sorted(comparingDouble(reading -> -requireNonNull(reading.ratio()).median()))
            .toList();
    return new FrontPage(
        sentences(ranked, readings),
        ranked.isEmpty() ? null : figure(featured, ranked),
        readings.stream().flatMap(FrontPage::shortfall).toList(),
        featured.stream().map(run -> new Card(run, Words.goals(Reading.of(run)))).toList());
  }

  boolean hasShortfalls() {
    return !shortfalls.isEmpty();
  }

  /** A time of Kindling as it ships against stock Spark's: no pinned tier, peer or mere model. */
  private static boolean isHeadline(Reading reading) {
    return reading.variant().equals("kindling")
        && "stock".equals(reading.measurement().baseline())
        && reading.quantity().isTime()
        && reading.ratio() != null;
  }

  private static List<String> sentences(List<Reading> ranked, List<Reading> all) {
    var sentences = new ArrayList<String>();
    if (!ranked.isEmpty()) {
      long faster = ranked.stream().filter(r -> r.verdict() == Verdict.BETTER).count();
      long slower = ranked.stream().filter(r -> r.verdict() == Verdict.WORSE).count();
      long rest = ranked.size() - faster - slower;
      sentences.add(
          "Of %s with stock Spark, Kindling is faster in %s and slower in %s%s."
              .formatted(
                  Words.count(ranked.size(), "timed comparison"),
                  faster == 0 ? "none" : faster,
                  slower == 0 ? "none" : slower,
                  rest == 0 ? "" : "; in " + rest + " the difference cannot be told from noise"));
      sentences.addAll(typical(ranked));
      if (ranked.size() > 1) {
        sentences.add(
            "Its best case is %s, and its worst %s."
                .formatted(speed(ranked.getFirst()), speed(ranked.getLast())));
      }
    }
    if (!Words.goals(all).isEmpty()) {
      sentences.add(Words.goals(all) + ", over all the suites.");
    }
    if (all.stream().anyMatch(reading -> reading.run().quick())) {
      sentences.add("Some of these figures are from reduced runs.");
    }
    return sentences;
  }

  /** The suites whose middle case gains, and those whose middle case does not. */
  private static List<String> typical(List<Reading> ranked) {
    var gains = new ArrayList<String>();
    var rest = new ArrayList<String>();
    ranked.stream()
        .collect(groupingBy(reading -> reading.run().suite(), LinkedHashMap::new, toList()))
        .forEach(
            (suite, own) -> {
              Reading middle = middle(own);
              String subject = SUBJECTS.getOrDefault(suite, suite);
              if (middle.verdict() == Verdict.BETTER) {
                gains.add(Words.ratio(middle) + " on " + subject);
              } else {
                rest.add(subject + " (" + Words.ratio(middle) + ")");
              }
            });
    var sentences = new ArrayList<String>();
    if (!gains.isEmpty()) {
      sentences.add("By each suite's middle case, it gains " + Words.list(gains) + ".");
    }
    if (!rest.isEmpty()) {
      sentences.add("The middle case shows no clear gain on " + Words.list(rest) + ".");
    }
    return sentences;
  }

  /** Of two middle readings, the slower. */
  private static Reading middle(List<Reading> ranked) {
    return ranked.get(ranked.size() / 2);
  }

  private static String speed(Reading reading) {
    return "%s (%s: %s)".formatted(Words.ratio(reading), reading.run().suite(), reading.label());
  }

  private static FigureView figure(List<Run> featured, List<Reading> ranked) {
    var groups = new ArrayList<Group>();
    for (Run run : featured) {
      List<Reading> own = ranked.stream().filter(r -> r.run().id().equals(run.id())).toList();
      boolean cut = own.size() > ROWS_A_SUITE;
      List<Reading> shown = cut ? List.of(own.getFirst(), middle(own), own.getLast()) : own;
      String heading = run.suite() + (cut ? ": best, middle and worst of " + own.size() : "");
      groups.addAll(
          Figures.groups(shown, _ -> heading, r -> Figures.ratioRow(r, r.label()).withoutTarget()));
    }
    String machines = Figures.settings(ranked);
    return new FigureView(
        Figures.ratios(
            "overview", "Kindling's speed, as a multiple of stock Spark's", machines, groups));
  }

  private static Stream<Shortfall> shortfall(Reading reading) {
    boolean loses =
        reading.verdict() == Verdict.WORSE && (reading.hasGoal() || isHeadline(reading));
    if (!loses && !reading.missesGoal()) {
      return Stream.empty();
    }
    String why =
        Stream.of(
                Words.outcome(reading),
                Words.standing(reading),
                reading.missesGoal() ? "the target is " + reading.goal() : "")
            .filter(part -> !part.isEmpty())
            .collect(joining("; "));
    return Stream.of(new Shortfall(reading.run().suite(), Words.name(reading), why));
  }
}
