package dev.kindling.bench.suites;

import static dev.kindling.bench.results.Unit.MILLIS;
import static dev.kindling.bench.suites.QuerySet.SPARKS_PARTITIONS;

import dev.kindling.bench.engines.Engine;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.race.Entrant;
import dev.kindling.bench.race.Pace;
import dev.kindling.bench.race.Race;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import io.trino.tpcds.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The queries derived from TPC-DS, and four of them also without Spark's generated code. */
final class Tpcds implements Suite {
  /** The specification splits these into two queries each. */
  private static final Set<Integer> IN_TWO_PARTS = Set.of(14, 23, 24, 39);

  private static final List<String> ALL =
      IntStream.rangeClosed(1, 99)
          .boxed()
          .flatMap(
              number ->
                  (IN_TWO_PARTS.contains(number) ? Stream.of("a", "b") : Stream.of(""))
                      .map(part -> "q" + number + part))
          .toList();

  /** A quick run takes one query in this many. */
  private static final int SAMPLE_STEP = 7;

  private static final List<String> REPORTING = List.of("q3", "q7", "q19", "q53");
  private static final Duration TIMED = Duration.ofMillis(900);

  private static final Map<String, String> INTERPRETED =
      Map.of(
          "spark.sql.codegen.wholeStage", "false", "spark.sql.codegen.factoryMode", "NO_CODEGEN");

  @Override
  public String name() {
    return "tpcds";
  }

  @Override
  public String question() {
    return "What does Kindling gain on queries derived from TPC-DS, with Spark's default settings?";
  }

  @Override
  public String method() {
    return """
    Data from the Trino generator, one Parquet file a table; the queries are those in Spark's \
    test jar. They are derived from TPC-DS and not comparable to published TPC results. \
    All 103 run with Spark's 200 shuffle partitions, by default at scale 1 and after one run \
    of warm-up; a sum adds their medians, and kindling_queries() counts their operators. Four \
    reporting queries then run on less data with 2 partitions, where 'interpreted' is the \
    stock server with whole-stage and expression code generation off. Engines take turns, and \
    their answers must agree.\
    """;
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    Options options = bench.options();
    String scale = options.scaleOr("1");
    Case summed =
        Case.of("the 103, summed", MILLIS)
            .with("scale", scale)
            .with("partitions", SPARKS_PARTITIONS);
    List<String> sample = ALL.stream().filter(it -> ALL.indexOf(it) % SAMPLE_STEP == 1).toList();
    new QuerySet(
            bench,
            "each of the 103",
            summed,
            SPARKS_PARTITIONS,
            new QuerySet.Targets(null, 1.3, 5.0))
        .measure(
            options.pick(ALL, sample),
            ALL.size(),
            () -> QuerySet.sparks(bench),
            (name, engines) -> prepare(bench, name, scale, engines),
            options.steady(1, TIMED));

    String less = options.scaleOr("0.25");
    for (String name : REPORTING) {
      bench.measure(
          Case.of("reporting", MILLIS).with("query", name).with("scale", less),
          of -> report(bench, of, name, less));
    }
  }

  private static Query prepare(Bench bench, String name, String scale, List<Engine> engines)
      throws Exception {
    Query query = Queries.tpc("tpcds", name);
    for (Table table : Table.getBaseTables()) {
      if (query.reads(table.getName())) {
        Path parquet = Dataset.tpcds(table, scale).parquet(bench);
        engines.forEach(engine -> engine.view(table.getName(), parquet));
      }
    }
    return query;
  }

  private static List<Measurement> report(Bench bench, Case of, String name, String scale)
      throws Exception {
    Engine stock = bench.fleet().stock();
    Engine kindling = bench.fleet().kindling();
    Query query = prepare(bench, name, scale, List.of(stock, kindling));
    List<Entrant> entrants =
        new ArrayList<>(List.of(Entrant.of(stock, query), Entrant.of(kindling, query)));
    if (bench.options().has(Options.INTERPRETED)) {
      entrants.add(Entrant.of(stock, query).named(Options.INTERPRETED).with(INTERPRETED));
    }
    Pace pace = bench.options().steady(1, TIMED);
    return Compare.toFirst(
        Race.run(entrants, pace).stream().map(it -> it.in(of)), Compare.NO_SLOWER);
  }
}
