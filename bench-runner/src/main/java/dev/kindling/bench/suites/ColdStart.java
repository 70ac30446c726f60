package dev.kindling.bench.suites;

import static dev.kindling.bench.engines.Fleet.KINDLING;
import static dev.kindling.bench.results.Unit.MILLIS;
import static dev.kindling.bench.results.Unit.SECONDS;

import dev.kindling.bench.engines.Fleet;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.SparkEngine;
import dev.kindling.bench.engines.Stats;
import dev.kindling.bench.race.Entrant;
import dev.kindling.bench.race.Laps;
import dev.kindling.bench.race.Pace;
import dev.kindling.bench.race.Race;
import dev.kindling.bench.race.Referee;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import dev.kindling.cli.Workloads;
import dev.kindling.spark.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The life of a shape that a server has not seen, from its planning to its steady state. */
final class ColdStart implements Suite {
  static final int ROWS = 100_000;

  private static final String NO_WARM_UP = "fused, no warm-up";
  private static final String WARM_UP_ALONE = "fused, warm-up alone";
  private static final Duration HAND_OVER_LIMIT = Duration.ofSeconds(60);

  // Each case draws its shapes from seeds of its own.
  private static final int OTHERS = 1000;
  private static final int PLANNED = 2000;
  private static final int FIRST = 3000;
  private static final int LARGE = 4000;
  private static final int HANDED_OVER = 5000;

  @Override
  public String name() {
    return "cold-start";
  }

  @Override
  public String question() {
    return "What does the first query of a new shape cost, and the first on a new server?";
  }

  @Override
  public String method() {
    return """
    A shape is the max of 16 entries, each three date functions drawn from a fixed seed. Four \
    servers that have run other shapes take turns, and their answers must agree: stock; \
    Kindling's default; the fused class pinned from the first batch; and the fused class warmed \
    in the background with no primitives. Planning is the round trip of an EXPLAIN, and its \
    baseline is the same server with Kindling off. Time to hand-over adds a shape's runs until \
    the server begins to warm its fused class, and the idle time until that is done. A fresh \
    server gets five new shapes as soon as its table is cached. A restarted one, with one \
    remembered shape, is left idle until it reports that all is warm, and then gets that shape.\
    """;
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    Case shape = Case.of("first run", MILLIS).with("rows", ROWS);
    // First, because its last two servers go on to run the other cases.
    bench.measure(shape.as("fresh server, first query", MILLIS), of -> Restarts.measure(bench, of));
    bench.measure(shape, of -> firstRuns(bench, of));
    long large = bench.options().largeRows() / 10;
    bench.measure(
        Case.of("first run, larger table", MILLIS).with("rows", large),
        of -> firstOverLarge(bench, of, large));
    bench.measure(
        shape.as("planning", MILLIS),
        of -> planning(bench, of, round -> Queries.newShape(PLANNED + round, "days"), true));
    bench.measure(
        Case.of("planning, left to Spark", MILLIS),
        of -> planning(bench, of, ColdStart::sample, false));
    bench.measure(shape.as("time to hand-over", SECONDS), of -> handOver(bench, of));
    bench.measure(shape.as("steady state", MILLIS), of -> steadyState(bench, of));
  }

  private static List<Measurement> firstRuns(Bench bench, Case of) throws Exception {
    int others = bench.options().pick(3, 1);
    Race.run(
        variants(bench, run -> Queries.newShape(OTHERS + run, "days")), Pace.exactly(1, others));
    List<Laps> pairs =
        Race.run(
            variants(bench, run -> Queries.newShape(FIRST + run / 2, "days")),
            Pace.exactly(bench.options().pick(5, 3), 2));
    Case second = of.as("second run", MILLIS);
    return Stream.of(
            Compare.toFirst(pairs.stream().map(it -> everyOther(it, 0).in(of)), 1.5),
            Compare.toFirst(pairs.stream().map(it -> everyOther(it, 1).in(second)), null))
        .flatMap(List::stream)
        .toList();
  }

  private static Laps everyOther(Laps laps, int first) {
    List<Double> all = laps.millis();
    return laps.with(
        IntStream.range(0, all.size() / 2).mapToObj(i -> all.get(2 * i + first)).toList());
  }

  private static List<Measurement> firstOverLarge(Bench bench, Case of, long rows)
      throws Exception {
    IntFunction<Query> shapes = run -> Queries.newShape(LARGE + run, "more_days");
    SparkEngine stock = bench.fleet().stock();
    SparkEngine kindling = bench.fleet().kindling();
    for (SparkEngine engine : List.of(stock, kindling)) {
      engine.cache("more_days", Workloads.days(rows));
    }
    List<Laps> laps =
        Race.run(
            List.of(Entrant.of(stock, shapes), Entrant.of(kindling, shapes).onKernels()),
            Pace.exactly(bench.options().pick(3, 1), 1));
    return Compare.toFirst(laps.stream().map(it -> it.in(of)), 4.0);
  }

  /** Kindling takes none of its operators. */
  private static Query sample(int round) {
    return Query.collect(
        "SELECT id + %d AS n, rand() AS r FROM (SELECT * FROM range(100000)) TABLESAMPLE (10 PERCENT)"
            .formatted(round));
  }

  private static List<Measurement> planning(
      Bench bench, Case of, IntFunction<Query> queries, boolean taken) throws Exception {
    SparkEngine stock = withDays(bench.fleet().stock());
    SparkEngine kindling = withDays(bench.fleet().kindling());
    Map<String, List<Double>> times = new LinkedHashMap<>();
    int samples = bench.options().pick(150, 5);
    // The first half only warms the planners.
    for (int round = 0; round < 2 * samples; round++) {
      Query query = queries.apply(round);
      List<Runnable> turns =
          List.of(
              () -> plan(kindling, Map.of(Settings.MODE, "off"), query, times, "kindling off"),
              () -> plan(kindling, Map.of(), query, times, KINDLING));
      (round % 2 == 0 ? turns : turns.reversed()).forEach(Runnable::run);
      plan(stock, Map.of(), query, times, Fleet.STOCK);
    }
    kindling.use(Map.of());
    if (kindling.explain(queries.apply(0)).contains("Kindling") != taken) {
      throw new IllegalStateException(
          "Kindling took " + (taken ? "no" : "a") + " part of the plan");
    }
    return Compare.toFirst(
        times.entrySet().stream()
            .map(it -> of.measured(it.getKey(), it.getValue().subList(samples, 2 * samples))),
        1 / 1.03);
  }

  private static void plan(
      SparkEngine engine,
      Map<String, String> settings,
      Query query,
      Map<String, List<Double>> times,
      String variant) {
    engine.use(settings);
    long start = System.nanoTime();
    try {
      engine.explain(query);
      times.computeIfAbsent(variant, _ -> new ArrayList<>()).add((System.nanoTime() - start) / 1e6);
    } catch (RuntimeException e) {
      // The next case must not find Kindling off.
      engine.use(Map.of());
      throw e;
    }
  }

  private static List<Measurement> handOver(Bench bench, Case of) throws Exception {
    SparkEngine stock = withDays(bench.fleet().stock());
    List<SparkEngine> engines =
        List.of(noPrimitives(bench, WARM_UP_ALONE), withDays(bench.fleet().kindling()));
    Referee referee = new Referee();
    Map<String, List<Double>> seconds = new LinkedHashMap<>();
    for (int shape = 0; shape < bench.options().pick(3, 1); shape++) {
      Query query = Queries.newShape(HANDED_OVER + shape, "days");
      referee.expect(query, stock.name(), stock.run(query));
      for (SparkEngine engine : engines) {
        seconds
            .computeIfAbsent(engine.name(), _ -> new ArrayList<>())
            .add(secondsUntilFused(engine, query, referee));
      }
    }
    return seconds.entrySet().stream().map(it -> of.measured(it.getKey(), it.getValue())).toList();
  }

  /** Repeats a query until all its rows run fused, and gives the time that came before that run. */
  private static double secondsUntilFused(SparkEngine engine, Query query, Referee referee) {
    Stats before = engine.stats();
    for (double seconds = 0; seconds < HAND_OVER_LIMIT.toSeconds(); ) {
      double millis = referee.time(engine.name(), engine, query);
      Stats after = engine.stats();
      if (after.since(before).tiers().equals(List.of("fused"))) {
        return seconds;
      }
      long waited = after.get("warming") > 0 ? engine.awaitWarm().toMillis() : 0;
      seconds += (millis + waited) / 1e3;
      before = after;
    }
    throw new IllegalStateException(
        engine.name() + " did not hand over in " + HAND_OVER_LIMIT.toSeconds() + " s");
  }

  private static List<Measurement> steadyState(Bench bench, Case of) throws Exception {
    Query query = Queries.newShape(HANDED_OVER, "days");
    for (SparkEngine engine :
        List.of(noPrimitives(bench, WARM_UP_ALONE), withDays(bench.fleet().kindling()))) {
      secondsUntilFused(engine, query, new Referee());
    }
    List<Entrant> entrants =
        variants(bench, _ -> query).stream()
            .map(it -> it.variant().equals(Fleet.STOCK) ? it : it.on("fused"))
            .toList();
    // More than a million rows, after which even the class that had no warm-up is compiled.
    Pace pace = bench.options().steady(1, Duration.ofMillis(1500)).afterWarmUps(11);
    List<Laps> laps = Race.run(entrants, pace);
    return Compare.toFirst(laps.stream().map(it -> it.in(of)), null);
  }

  private static List<Entrant> variants(Bench bench, IntFunction<Query> queries) throws Exception {
    return List.of(
        Entrant.of(withDays(bench.fleet().stock()), queries),
        Entrant.of(noPrimitives(bench, NO_WARM_UP), queries)
            .with(Map.of(Settings.TIER, "fused"))
            .on("fused"),
        Entrant.of(noPrimitives(bench, WARM_UP_ALONE), queries).on("spark", "fused"),
        Entrant.of(withDays(bench.fleet().kindling()), queries).onKernels());
  }

  private static SparkEngine noPrimitives(Bench bench, String name) throws Exception {
    return withDays(bench.fleet().withoutPrimitives(name));
  }

  static SparkEngine withDays(SparkEngine engine) {
    engine.cache("days", Workloads.days(ROWS));
    return engine;
  }
}
