package dev.kindling.site.pages;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.kindling.site.analysis.Engine;
import dev.kindling.site.analysis.Matchup;
import dev.kindling.site.analysis.Reading;
import dev.kindling.site.analysis.Suites;
import dev.kindling.site.analysis.Verdict;
import dev.kindling.site.analysis.Workload;
import dev.kindling.site.results.Run;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What some runs say of Kindling against other engines. The front page, a run's page and the
 * repository's documents all show this, so none of them can pick its cases.
 */
record Scoreboard(List<Run> runs, List<Workload> workloads) {

  /** A case on the three Sparks. A text is empty where the engine did not run it. */
  record Line(String name, Workload workload, Matchup matchup) {
    Run run() {
      return workload.run();
    }

    String kindling() {
      return Words.median(matchup.kindling());
    }

    Versus stock() {
      return new Versus(this, Engine.STOCK);
    }

    Versus comet() {
      return new Versus(this, Engine.COMET);
    }
  }

  record Versus(Line line, Engine engine) {
    String time() {
      Reading other = line.matchup.others().get(engine);
      return other == null ? "" : Words.median(other);
    }

    String ratio() {
      return line.matchup.against(engine).map(Words::ratio).orElse("");
    }

    boolean behind() {
      return line.matchup.against(engine).filter(Reading::isBehind).isPresent();
    }

    /** On how many of the workload's queries the engine is faster, such as "4 of 103". */
    String leads() {
      return Scoreboard.leads(line.workload.against(engine));
    }
  }

  /** The cases of one workload in which one engine's median is below Kindling's, worst first. */
  record Loss(Workload workload, String engine, String count, List<LostCase> cases) {
    Run run() {
      return workload.run();
    }
  }

  /** A case's ratio; clear if noise cannot explain it. */
  record LostCase(String name, String ratio, boolean clear) {}

  record Miss(Run run, String suite, String what, String outcome, String goal) {}

  static Scoreboard of(List<Run> runs) {
    return new Scoreboard(runs, runs.stream().flatMap(run -> Workload.of(run).stream()).toList());
  }

  /** The whole workloads, the usual ones first. */
  List<Line> lines() {
    return workloads.stream()
        .filter(workload -> workload.total() != null)
        .sorted(comparing(workload -> !workload.usual()))
        .map(workload -> new Line(workload.name(), workload, requireNonNull(workload.total())))
        .toList();
  }

  List<Loss> losses() {
    var losses = new ArrayList<Loss>();
    for (Engine engine : Engine.values()) {
      for (Workload workload : workloads) {
        var cases = new ArrayList<LostCase>();
        Stream.ofNullable(workload.total())
            .filter(total -> total.kindling().isTotal())
            .flatMap(total -> total.against(engine).stream())
            .filter(Reading::isBehind)
            .forEach(reading -> cases.add(lost("the total", reading)));
        List<Reading> all = workload.against(engine);
        all.stream()
            .filter(Reading::isBehind)
            .forEach(reading -> cases.add(lost(workload.nameOf(reading), reading)));
        if (!cases.isEmpty()) {
          losses.add(new Loss(workload, engine.title(), leads(all), cases));
        }
      }
    }
    return losses;
  }

  List<Miss> misses() {
    return readings().stream()
        .filter(Reading::missesGoal)
        .map(
            r ->
                new Miss(
                    r.run(),
                    Suites.title(r.run()),
                    Words.subject(r),
                    Words.outcome(r) + Words.baseline(r),
                    r.goal()))
        .toList();
  }

  /** Every single case that the engine also ran, from Kindling's worst to its best. */
  List<Line> ranked(Engine engine) {
    return workloads.stream()
        .flatMap(Scoreboard::cases)
        .filter(line -> line.matchup.against(engine).isPresent())
        .sorted(comparing(line -> line.matchup.against(engine).orElseThrow(), Reading.BY_RATIO))
        .toList();
  }

  /** For stock Spark and Comet: how many cases Kindling wins and loses, and its worst. */
  List<String> tallies() {
    var sentences = new ArrayList<String>();
    for (Engine engine : List.of(Engine.STOCK, Engine.COMET)) {
      List<Line> ranked = ranked(engine);
      if (!ranked.isEmpty()) {
        List<Reading> all =
            ranked.stream().map(line -> line.matchup.against(engine).orElseThrow()).toList();
        List<Reading> behind = all.stream().filter(Reading::isBehind).toList();
        sentences.add(
            "Kindling is slower than %s in %s of %s%s. Its worst is %s (%s)."
                .formatted(
                    engine.title(),
                    behind.isEmpty() ? "none" : behind.size(),
                    Words.count(all.size(), "case"),
                    behind.isEmpty() ? "" : ": " + certainty(behind),
                    Words.ratio(all.getFirst()),
                    ranked.getFirst().name));
      }
    }
    return sentences;
  }

  String goals() {
    return Words.goals(readings());
  }

  String source() {
    return source(lines());
  }

  /** The lines' machines and commits, and the versions of the other engines, in sentences. */
  static String source(List<Line> lines) {
    List<Run> runs = lines.stream().map(Line::run).distinct().toList();
    Map<String, List<String>> titles =
        runs.stream()
            .collect(
                groupingBy(
                    run -> "commit " + run.revision() + " on " + run.machine().label(),
                    LinkedHashMap::new,
                    mapping(Suites::title, toList())));
    Stream<String> places =
        titles.entrySet().stream()
            .map(
                it ->
                    (titles.size() == 1 ? "Measured at " : Words.list(it.getValue()) + ": ")
                        + it.getKey());
    Stream<String> versions =
        Stream.of(Map.entry("spark", "Stock Spark"), Map.entry("comet", "Comet"))
            .flatMap(
                engine ->
                    runs.stream()
                        .flatMap(run -> Stream.ofNullable(run.engines().get(engine.getKey())))
                        .distinct()
                        .reduce((one, other) -> one + " or " + other)
                        .map(version -> engine.getValue() + " is " + version)
                        .stream());
    return Stream.concat(places, versions).map(sentence -> sentence + ".").collect(joining(" "));
  }

  boolean hasLines() {
    return !lines().isEmpty();
  }

  boolean hasLosses() {
    return !losses().isEmpty();
  }

  boolean hasMisses() {
    return !misses().isEmpty();
  }

  private List<Reading> readings() {
    return runs.stream().flatMap(run -> Reading.of(run).stream()).toList();
  }

  private static Stream<Line> cases(Workload workload) {

    return workload.cases().stream()
        .map(
            it ->
                new Line(
                    workload.shortName() + ": " + workload.nameOf(it.kindling()), workload, it));
  }

  /** Such as "1 beyond noise and 2 within noise". */
  private static String certainty(List<Reading> losses) {
    return Words.list(
        Stream.of(
                Map.entry(Verdict.WORSE, " beyond noise"),
                Map.entry(Verdict.NOISE, " within noise"),
                Map.entry(Verdict.UNKNOWN, " with too few samples to judge"))
            .flatMap(
                kind -> {
                  long count = losses.stream().filter(it -> it.verdict() == kind.getKey()).count();
                  return count == 0 ? Stream.empty() : Stream.of(count + kind.getValue());
                })
            .toList());
  }

  private static LostCase lost(String name, Reading reading) {
    return new LostCase(name, Words.ratio(reading), reading.verdict() == Verdict.WORSE);
  }

  private static String leads(List<Reading> cases) {
    return cases.isEmpty()
        ? ""
        : cases.stream().filter(Reading::isBehind).count() + " of " + cases.size();
  }
}
