package dev.kindling.bench.suites;

import static dev.kindling.bench.engines.Fleet.KINDLING;
import static dev.kindling.bench.engines.Fleet.STOCK;
import static dev.kindling.bench.results.Unit.NANOS_A_ROW;
import static dev.kindling.bench.suites.Compare.NO_SLOWER;
import static dev.kindling.cli.Workloads.maxOf;
import static dev.kindling.cli.Workloads.rowsOut;

import dev.kindling.bench.engines.Engine;
import dev.kindling.bench.engines.Fleet;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.race.Entrant;
import dev.kindling.bench.race.Laps;
import dev.kindling.bench.race.Pace;
import dev.kindling.bench.race.Race;
import dev.kindling.bench.race.Referee;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import dev.kindling.cli.Workloads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Warm speed over large cached tables. */
final class Throughput implements Suite {

  private enum Trait {
    /** Kindling must not decline it. */
    ON_KERNELS,
    /** Comet and DuckDB run it too. */
    HEADLINE
  }

  /** The warm-up reads this fraction of the rows: stock Spark would take as long as the race. */
  static final int FEWER = 20;

  private static final String FEWER_DAYS = "fewer_days";

  @Override
  public String name() {
    return "throughput";
  }

  @Override
  public String question() {
    return "Once everything is warm, how much faster are queries over large cached tables?";
  }

  @Override
  public String method() {
    return """
    Each engine has a server of its own on two cores, and caches the table in its own format. \
    Each warms up with three runs over a twentieth of the rows, and then they take turns. A \
    sample is the time from sending a query to having its last row, divided by the rows in the \
    table, so it includes planning. Answers must agree. Rows out go to the noop format, and \
    their first 25,000 are compared. Ladder 100 is timed on the smaller table, because stock \
    Spark would take minutes. Where the JVM prefers 512-bit vectors, ladder 16 and chains also \
    run on two new Kindling servers, one of them with -XX:UseAVX=2.\
    """;
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    long rows = bench.options().largeRows();
    Set<Trait> kernels = Set.of(Trait.ON_KERNELS);
    Set<Trait> headline = Set.of(Trait.ON_KERNELS, Trait.HEADLINE);

    race(bench, ladder(1), rows, max(Workloads.ladder(1)), null, kernels);
    race(bench, ladder(4), rows, max(Workloads.ladder(4)), null, kernels);
    race(bench, ladder(16), rows, max(Workloads.ladder(16)), 25.0, headline);
    race(bench, ladder(100), rows / FEWER, fewer(max(Workloads.ladder(100))), null, kernels);
    bench.measure(named("ladder, per entry").with("rows", rows), of -> perEntry(bench, of, rows));
    race(bench, named("chains"), rows, max(Workloads.chains()), 15.0, headline);
    race(bench, named("eight functions"), rows, max(Queries.EIGHT_FUNCTIONS), 8.0, kernels);
    race(bench, out("ladder 16"), rows, every(Workloads.ladder(16)), 3.0, kernels);
    race(bench, out("i + 1"), rows, every(List.of("i + 1")), NO_SLOWER, Set.of());
    if (bench.options().hasAvx2()) {
      withAvx2(bench, "ladder 16", max(Workloads.ladder(16)), rows);
      withAvx2(bench, "chains", max(Workloads.chains()), rows);
    }
  }

  private static void race(
      Bench bench, Case kind, long rows, Query query, @Nullable Double target, Set<Trait> traits)
      throws InterruptedException {
    bench.measure(
        kind.with("rows", rows),
        of -> {
          List<Entrant> entrants = new ArrayList<>();
          for (Engine engine : engines(bench, traits.contains(Trait.HEADLINE))) {
            Entrant entrant = Entrant.of(withDays(bench, engine), query).rehearsing(fewer(query));
            boolean mustAccelerate =
                traits.contains(Trait.ON_KERNELS) && engine.name().startsWith(KINDLING);
            entrants.add(mustAccelerate ? entrant.onKernels() : entrant);
          }
          Stream<Measurement> times =
              Race.run(entrants, pace(bench)).stream().map(it -> it.perRow(of, rows));
          return Compare.toFirst(times, target);
        });
  }

  private static List<Engine> engines(Bench bench, boolean headline) throws Exception {
    Fleet fleet = bench.fleet();
    List<Engine> engines = new ArrayList<>(List.of(fleet.stock(), fleet.kindling()));
    if (headline) {
      engines.addAll(bench.peers());
    }
    return engines;
  }

  /** On two servers of one age: the usual one has run more, so even its planning is faster. */
  private static void withAvx2(Bench bench, String name, Query query, long rows)
      throws InterruptedException {
    bench.measure(
        named("with AVX2").with("query", name).with("rows", rows),
        of -> {
          Fleet fleet = bench.fleet();
          List<Entrant> twins =
              Stream.of(fleet.server("kindling, AVX-512", usual -> usual), fleet.avx2())
                  .map(
                      it ->
                          Entrant.of(withDays(bench, it), query)
                              .rehearsing(fewer(query))
                              .onKernels())
                  .toList();
          return Compare.toFirst(
              Race.run(twins, pace(bench)).stream().map(it -> it.perRow(of, rows)),
              Fleet.AVX2,
              Compare.WITH_AVX2);
        });
  }

  /** Kindling alone, over all the rows: an entry of 100 may cost 1.5 times an entry of 16. */
  private static List<Measurement> perEntry(Bench bench, Case of, long rows) throws Exception {
    Engine stock = withDays(bench, bench.fleet().stock());
    Engine kindling = withDays(bench, bench.fleet().kindling());
    Referee referee = new Referee();
    List<Entrant> entrants = new ArrayList<>();
    for (int entries : List.of(16, 100)) {
      Query query = max(Workloads.ladder(entries));
      // A ladder reads d alone and max ignores repeats, so the oracle needs few rows.
      Query distinct = query.reading("(SELECT DISTINCT d FROM days)", "days");
      referee.expect(query, STOCK, stock.run(distinct));
      entrants.add(Entrant.of(kindling, query).named("ladder " + entries).onKernels());
    }
    List<Laps> laps = Race.run(entrants, pace(bench), referee);
    return Compare.toFirst(
        Stream.of(laps.get(0).perRow(of, rows * 16), laps.get(1).perRow(of, rows * 100)),
        "ladder 100",
        1 / 1.5);
  }

  private static Engine withDays(Bench bench, Engine engine) {
    long rows = bench.options().largeRows();
    engine.cache("days", Workloads.days(rows));
    engine.cache(FEWER_DAYS, Workloads.days(rows / FEWER));
    return engine;
  }

  static Pace pace(Bench bench) {
    return bench.options().steady(3, Duration.ofSeconds(2));
  }

  private static Query fewer(Query query) {
    return query.reading(FEWER_DAYS, "days");
  }

  private static Query max(List<String> expressions) {
    return Query.collect(maxOf(expressions, "days"));
  }

  private static Query every(List<String> expressions) {
    return Query.discard(rowsOut(expressions, "days"));
  }

  private static Case named(String benchmark) {
    return Case.of(benchmark, NANOS_A_ROW);
  }

  private static Case ladder(int entries) {
    return named("ladder").with("entries", entries);
  }

  private static Case out(String expressions) {
    return named("rows out").with("expressions", expressions);
  }
}
