package dev.kindling.bench.suites;

import static dev.kindling.bench.engines.Fleet.KINDLING;
import static dev.kindling.bench.engines.Fleet.STOCK;
import static dev.kindling.bench.results.Unit.CLASSES;
import static dev.kindling.bench.results.Unit.MILLIS;
import static dev.kindling.bench.results.Unit.NANOS_A_ROW;

import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.SparkEngine;
import dev.kindling.bench.race.Entrant;
import dev.kindling.bench.race.Laps;
import dev.kindling.bench.race.Pace;
import dev.kindling.bench.race.Race;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import dev.kindling.cli.Workloads;
import dev.kindling.spark.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** What a query costs when only a constant has changed. */
final class Literals implements Suite {
  private static final int ROWS = 100_000;

  /** A place for a constant. Each {@code #} in the SQL stands for the value. */
  private record Place(String name, String sql) {
    Query with(int value) {
      Query query = Query.collect(sql.replace("#", Integer.toString(value)));
      return sql.contains(":n") ? query.bind("n", value) : query;
    }
  }

  private static final Place FILTER = new Place("filter", "SELECT count(*) FROM few WHERE i = #");

  private static final List<Place> PLACES =
      List.of(
          FILTER,
          new Place("string", "SELECT count(*) FROM few WHERE CAST(i AS STRING) LIKE '#%'"),
          new Place("parameter", "SELECT count(*) FROM few WHERE i = :n"),
          new Place("IN list", "SELECT count(*) FROM few WHERE i IN (#, # + 7, # + 30)"),
          new Place("projection", "SELECT hash(l + #), date_add(d2, #) FROM few WHERE l < 5"),
          new Place("aggregate", "SELECT l % 3, sum(i + #) FROM few GROUP BY 1"),
          new Place(
              "join", "SELECT count(*) FROM few JOIN range(100) ON i + # = id * 50 AND l > id + #"),
          new Place("sort", "SELECT l FROM few ORDER BY abs(l - #), l LIMIT 3"),
          new Place(
              "window",
              "SELECT sum(i + #) OVER (PARTITION BY l % 2 ORDER BY l) FROM few WHERE l < 9"));

  private static final List<String> STEADY =
      List.of("i / 7", "i div 7", "i % 7", "i & 1023", "i < 1000");

  @Override
  public String name() {
    return "literals";
  }

  @Override
  public String question() {
    return "What does a query cost when only a constant has changed?";
  }

  @Override
  public String method() {
    return """
    A stock server and Kindling take turns over 100,000 cached rows, and their answers must \
    agree. Each kind of query first runs 11 times with one value. Classes are those that \
    Janino compiled, by Spark's CodegenMetrics, plus those that Kindling emitted, over all the \
    timed runs of a case. The slot and kernel cases take the max of an expression in steady \
    state, all on Kindling's server and cache, against 'inlined' with Kindling off. The slot \
    cases mix its hash with spark_partition_id(), which keeps it in Spark's generated code.\
    """;
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    Options options = bench.options();
    int values = options.pick(20, 4);
    for (int index = 0; index < PLACES.size(); index++) {
      Place place = PLACES.get(index);
      // Values of its own, so that no case finds classes that another has left.
      int first = 100 * (index + 1);
      bench.measure(
          Case.of("new value", MILLIS).with("in", place.name()).with("values", values),
          of -> counted(bench, of, place.with(first - 1), run -> place.with(first + run), values));
    }
    int loop = options.pick(500, 50);
    bench.measure(
        Case.of("loop, twice", MILLIS).with("values", loop),
        of ->
            counted(bench, of, FILTER.with(999), run -> FILTER.with(1000 + run % loop), 2 * loop));
    bench.measure(Case.of("dashboard", MILLIS).with("rows", ROWS), of -> dashboard(bench, of));

    long rows = options.largeRows();
    for (String expression : STEADY) {
      bench.measure(
          Case.of("slot", NANOS_A_ROW).with("expression", expression).with("rows", rows),
          of -> slot(bench, of, expression, rows));
      bench.measure(
          Case.of("kernel", NANOS_A_ROW).with("expression", expression).with("rows", rows),
          of -> kernels(bench, of, expression, rows));
    }
  }

  private static List<Measurement> counted(
      Bench bench, Case of, Query primer, IntFunction<Query> queries, int runs) throws Exception {
    List<SparkEngine> engines = List.of(server(bench, STOCK), server(bench, KINDLING));
    // A shape gets its one fused class with its first million rows, whatever the values.
    Race.run(
        engines.stream().map(it -> Entrant.of(it, primer)).toList(),
        Pace.exactly(1, 1_000_000 / ROWS + 1));

    List<Long> before = engines.stream().map(SparkEngine::classesMade).toList();
    int rounds = runs >= 100 ? 10 : 2;
    List<Laps> laps =
        Race.run(
            engines.stream().map(it -> Entrant.of(it, queries)).toList(),
            Pace.exactly(rounds, runs / rounds));
    List<Measurement> all =
        new ArrayList<>(Compare.toFirst(laps.stream().map(it -> it.in(of)), null));
    Case classes = of.as(of.benchmark() + ": classes made", CLASSES);
    for (int at = 0; at < engines.size(); at++) {
      SparkEngine engine = engines.get(at);
      double made = (double) (engine.classesMade() - before.get(at));
      Measurement count = classes.measured(engine.name(), List.of(made));
      all.add(engine.name().equals(KINDLING) ? count.atMost(0) : count);
    }
    return all;
  }

  private static List<Measurement> dashboard(Bench bench, Case of) throws Exception {
    List<Entrant> entrants = new ArrayList<>();
    for (String name : List.of(STOCK, KINDLING)) {
      SparkEngine engine = server(bench, name);
      engine.run(FILTER.with(6));
      entrants.add(Entrant.of(engine, FILTER.with(6)).named(name + ", same value"));
      entrants.add(Entrant.of(engine, run -> FILTER.with(2000 + run)).named(name + ", new value"));
    }
    List<Laps> laps = Race.run(entrants, Pace.exactly(bench.options().pick(8, 2), 5));
    return Compare.toFirst(laps.stream().map(it -> it.in(of)), "kindling, new value", 1.0);
  }

  /** A projection that is not deterministic stays in Spark's code, where constants are slots. */
  private static List<Measurement> slot(Bench bench, Case of, String expression, long rows)
      throws Exception {
    Entrant entrant = steady(bench, "hash(" + expression + ") ^ spark_partition_id()", rows);
    Entrant slot = entrant.named("slot").on("spark", "declined");
    return againstInlined(bench, of, rows, slot, entrant, 1 / 1.05);
  }

  private static List<Measurement> kernels(Bench bench, Case of, String expression, long rows)
      throws Exception {
    Entrant entrant = steady(bench, expression, rows);
    return againstInlined(bench, of, rows, entrant.onKernels(), entrant, 1.0);
  }

  /** It keeps its two jobs, as it does with Kindling off. */
  private static Entrant steady(Bench bench, String expression, long rows) throws Exception {
    SparkEngine engine = server(bench, KINDLING);
    engine.cache("days", Workloads.days(rows));
    String sql = "SELECT max(x) FROM (SELECT " + expression + " AS x FROM days)";
    return Entrant.of(engine, Query.collect(sql)).with(Map.of(Settings.ONE_JOB_MAX_ROWS, "0"));
  }

  private static List<Measurement> againstInlined(
      Bench bench, Case of, long rows, Entrant variant, Entrant plain, double target)
      throws Exception {
    Entrant inlined = plain.named("inlined").with(Map.of(Settings.MODE, "off")).on("declined");
    List<Laps> laps =
        Race.run(List.of(inlined, variant), bench.options().steady(2, Duration.ofMillis(1500)));
    return List.of(
        laps.get(0).perRow(of, rows).on(null),
        laps.get(1).perRow(of, rows).against("inlined").atLeast(target));
  }

  private static SparkEngine server(Bench bench, String name) throws Exception {
    SparkEngine engine = bench.fleet().server(name, usual -> usual);
    engine.cache("few", Workloads.days(ROWS));
    return engine;
  }
}
