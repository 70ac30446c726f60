package dev.kindling.bench.suites;

import static dev.kindling.bench.engines.Fleet.KINDLING;
import static dev.kindling.bench.engines.Fleet.STOCK;
import static dev.kindling.bench.results.Unit.MILLIS;
import static dev.kindling.bench.results.Unit.SECONDS;

import dev.kindling.bench.engines.Fleet;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.SparkEngine;
import dev.kindling.bench.engines.Stats;
import dev.kindling.bench.race.Referee;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import dev.kindling.cli.Workloads;
import dev.kindling.spark.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The part of {@link ColdStart} in which every sample needs a new server. */
final class Restarts {
  private static final String RESTARTED = "kindling, restarted";
  private static final List<Query> SHAPES =
      IntStream.range(0, 5).mapToObj(seed -> Queries.newShape(seed, "days")).toList();

  /** A shape is remembered once it has seen a million rows. */
  private static final int ROWS_TO_REMEMBER = 1_100_000;

  private final Bench bench;
  private final Fleet.Setup remembering;
  private final Referee referee = new Referee();
  private final List<List<Double>> stock = new ArrayList<>();
  private final List<List<Double>> kindling = new ArrayList<>();
  private Stats whileFresh = Stats.NONE;

  private Restarts(Bench bench, Path remembered) {
    this.bench = bench;
    this.remembering = server -> server.conf(Settings.SHAPES_DIR, remembered.toString());
  }

  /** Leaves the fleet a stock server and a Kindling one that have run these few shapes. */
  static List<Measurement> measure(Bench bench, Case of) throws Exception {
    Restarts restarts = new Restarts(bench, bench.fleet().scratchFolder());
    for (int left = bench.options().pick(3, 1); left > 0; left--) {
      restarts.freshKindling(left == 1);
      restarts.freshStock(left == 1);
    }
    return restarts.restart(of);
  }

  private void freshStock(boolean last) throws Exception {
    SparkEngine engine = bench.fleet().fresh(STOCK, usual -> usual);
    stock.add(firstQueries(engine));
    if (last) {
      bench.fleet().keep(engine);
    } else {
      engine.close();
    }
  }

  /** The last one, which finds the folder empty, goes on to leave a hot shape in it. */
  private void freshKindling(boolean last) throws Exception {
    try (SparkEngine engine = bench.fleet().fresh(KINDLING, last ? remembering : usual -> usual)) {
      kindling.add(firstQueries(engine));
      // Asked only now: an earlier query would warm Spark in a way that stock's is not.
      whileFresh = whileFresh.plus(engine.stats());
      if (last) {
        engine.cache("more_days", Workloads.days(ROWS_TO_REMEMBER));
        engine.run(SHAPES.getFirst().reading("more_days", "days"));
      }
    }
  }

  private List<Double> firstQueries(SparkEngine engine) {
    ColdStart.withDays(engine);
    return SHAPES.stream().map(query -> referee.time(engine.name(), engine, query)).toList();
  }

  private List<Measurement> restart(Case first) throws Exception {
    SparkEngine engine = bench.fleet().fresh(KINDLING, remembering);
    double secondsToWarm = engine.awaitWarm(Duration.ofSeconds(30)).toMillis() / 1e3;
    Stats before = ColdStart.withDays(engine).stats();
    double millis = referee.time(RESTARTED, engine, SHAPES.getFirst());
    List<String> tiers = engine.stats().since(before).tiers();
    if (!tiers.equals(List.of("fused"))) {
      throw new IllegalStateException("a remembered shape ran on " + tiers + ", not fused");
    }
    // So that it has run what the stock server has.
    SHAPES.stream().skip(1).forEach(engine::run);
    bench.fleet().keep(engine);

    Case five = first.as("fresh server, first five queries", MILLIS);
    Stream<Measurement> firsts =
        Stream.of(
            first.measured(STOCK, stock.stream().map(List::getFirst).toList()),
            first.measured(KINDLING, kindling.stream().map(List::getFirst).toList()),
            first.measured(RESTARTED, List.of(millis)).on("fused"));
    Stream<Measurement> sums =
        Stream.of(
            five.measured(STOCK, sums(stock)),
            five.measured(KINDLING, sums(kindling)).on(String.join("+", whileFresh.tiers())));
    Measurement warm =
        Case.of("time until all is warm", SECONDS).measured(KINDLING, List.of(secondsToWarm));
    return Stream.of(
            Compare.toFirst(firsts, 0.9), Compare.toFirst(sums, 0.9), List.of(warm.atMost(30)))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Double> sums(List<List<Double>> servers) {
    return servers.stream().map(times -> times.stream().reduce(0.0, Double::sum)).toList();
  }
}
