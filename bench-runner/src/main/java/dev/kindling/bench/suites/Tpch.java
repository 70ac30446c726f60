package dev.kindling.bench.suites;

import static dev.kindling.bench.engines.Fleet.KINDLING;
import static dev.kindling.bench.results.Unit.MILLIS;
import static dev.kindling.bench.suites.Compare.NO_SLOWER;
import static dev.kindling.bench.suites.QuerySet.FEW_PARTITIONS;
import static dev.kindling.bench.suites.QuerySet.SPARKS_PARTITIONS;

import dev.kindling.bench.engines.Engine;
import dev.kindling.bench.engines.Fleet;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.SparkEngine;
import dev.kindling.bench.race.Entrant;
import dev.kindling.bench.race.Laps;
import dev.kindling.bench.race.Race;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The 22 queries derived from TPC-H. */
final class Tpch implements Suite {
  private static final int QUERIES = 22;
  private static final int SCAN_WARM_UPS = 10;
  private static final Duration TIMED = Duration.ofSeconds(4);
  private static final String EACH = "each of the 22";
  private static final String SMALL = "0.1";
  private static final String PARQUET = "parquet";
  private static final String CACHED = "cached";

  @Override
  public String name() {
    return "tpch";
  }

  @Override
  public String question() {
    return "What does Kindling gain on queries derived from TPC-H, and does any get slower?";
  }

  @Override
  public String method() {
    return """
    Data from the Trino generator, one Parquet file a table; the queries are those in Spark's \
    test jar. They are derived from TPC-H and not comparable to published TPC results. All 22 \
    run from Parquet, by default at scale 1 and after one run of warm-up, with 2 shuffle \
    partitions and then with Spark's 200; a sum adds their medians, and kindling_queries() \
    counts their operators. Q1 and Q6, which only scan, filter and aggregate, then run again, \
    from Parquet and from each engine's own cache, after ten runs of warm-up at scale 0.1. \
    Engines take turns, and their answers must agree. 'Less an empty table' subtracts each \
    engine's median on a lineitem with no rows. Where the JVM prefers 512-bit vectors, a second \
    Kindling server runs with -XX:UseAVX=2.\
    """;
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    String scale = bench.options().scaleOr("1");
    Case summed = Case.of("the 22, summed", MILLIS).with("scale", scale);
    all(bench, summed, FEW_PARTITIONS, scale, () -> everyEngine(bench));
    all(
        bench,
        summed.with("partitions", SPARKS_PARTITIONS),
        SPARKS_PARTITIONS,
        scale,
        () -> QuerySet.sparks(bench));

    scan(bench, "q1", PARQUET, 5);
    scan(bench, "q6", PARQUET, NO_SLOWER);
    // Last, since Spark would answer from the cache any later query of the same files.
    scan(bench, "q1", CACHED, 15);
    scan(bench, "q6", CACHED, 2);
  }

  private static void all(
      Bench bench, Case summed, int partitions, String scale, QuerySet.Engines engines)
      throws InterruptedException {
    new QuerySet(bench, EACH, summed, partitions, new QuerySet.Targets(1.5, 1.5, 0.0))
        .measure(
            IntStream.rangeClosed(1, QUERIES).mapToObj(number -> "q" + number).toList(),
            QUERIES,
            engines,
            (name, running) -> {
              Query query = Queries.tpc("tpch", name);
              for (TpchTable<?> table : TpchTable.getTables()) {
                if (query.reads(table.getTableName())) {
                  Path parquet = Dataset.tpch(table, scale).parquet(bench);
                  running.forEach(engine -> engine.view(table.getTableName(), parquet));
                }
              }
              return query;
            },
            bench.options().steady(1, TIMED));
  }

  private static void scan(Bench bench, String name, String source, double target)
      throws InterruptedException {
    String scale = bench.options().scaleOr("1");
    bench.measure(
        Case.of("scan and aggregate", MILLIS)
            .with("query", name)
            .with("source", source)
            .with("scale", scale),
        of -> {
          Dataset lineitem = Dataset.tpch(TpchTable.LINE_ITEM, scale);
          Dataset fewer = Dataset.tpch(TpchTable.LINE_ITEM, bench.options().scaleOr(SMALL));
          Query query = over(bench, name, lineitem, source);
          List<Laps> laps =
              race(bench, everyEngine(bench), query, over(bench, name, fewer, source));
          List<Measurement> all =
              new ArrayList<>(Compare.toStock(laps.stream().map(it -> it.in(of)).toList(), target));
          Fleet fleet = bench.fleet();
          if (bench.options().hasPeer(Fleet.COMET)) {
            if (!fleet.comet().explain(query).contains("Comet")) {
              throw new IllegalStateException("Comet took no part of the plan");
            }
            all.addAll(againstComet(of, laps));
          }
          if (bench.options().hasPeer(Fleet.DUCKDB)) {
            Query empty = over(bench, name, lineitem.emptied(), source);
            List<Engine> pair = List.of(fleet.kindling(), fleet.duckDb());
            all.addAll(againstDuckDb(of, laps, race(bench, pair, empty, empty)));
          }
          return all;
        });
  }

  private static List<Measurement> againstComet(Case of, List<Laps> laps) {
    Case whole = of.as("against Comet", MILLIS);
    return Compare.toFirst(
        Stream.of(Fleet.COMET, KINDLING).map(variant -> find(laps, variant).in(whole)), 1.2);
  }

  private static List<Measurement> againstDuckDb(Case of, List<Laps> laps, List<Laps> empty) {
    Case net = of.as("against DuckDB, less an empty table", MILLIS);
    return Compare.toFirst(
        Stream.of(Fleet.DUCKDB, KINDLING)
            .map(variant -> less(find(laps, variant), find(empty, variant).median()).in(net)),
        0.5);
  }

  private static Laps less(Laps laps, double floor) {
    return laps.with(laps.millis().stream().map(millis -> Math.max(0, millis - floor)).toList());
  }

  private static Laps find(List<Laps> laps, String variant) {
    return laps.stream().filter(it -> it.variant().equals(variant)).findFirst().orElseThrow();
  }

  /** A query of lineitem alone, once every engine has those rows from that source. */
  private static Query over(Bench bench, String name, Dataset lineitem, String source)
      throws Exception {
    String files = (lineitem.set() + "_" + lineitem.table()).replaceAll("\\W", "_");
    String table = source.equals(CACHED) ? files + "_cached" : files;
    Query query = Queries.tpc("tpch", name).reading(table, "lineitem");
    Path parquet = lineitem.parquet(bench);
    for (Engine engine : everyEngine(bench)) {
      engine.view(files, parquet);
      if (source.equals(CACHED)) {
        engine.cache(table, "SELECT * FROM " + files);
      }
      if (engine instanceof SparkEngine spark
          && spark.explain(query).contains("InMemoryRelation") != source.equals(CACHED)) {
        throw new IllegalStateException(engine.name() + " does not read the " + source + " table");
      }
    }
    return query;
  }

  private static List<Laps> race(Bench bench, List<Engine> engines, Query query, Query rehearsal) {
    return Race.run(
        engines.stream().map(engine -> Entrant.of(engine, query).rehearsing(rehearsal)).toList(),
        bench.options().steady(SCAN_WARM_UPS, TIMED));
  }

  private static List<Engine> everyEngine(Bench bench) throws Exception {
    List<Engine> engines = QuerySet.sparks(bench);
    if (bench.options().hasAvx2()) {
      engines.add(engines.indexOf(bench.fleet().kindling()) + 1, bench.fleet().avx2());
    }
    if (bench.options().hasPeer(Fleet.DUCKDB)) {
      engines.add(bench.fleet().duckDb());
    }
    return engines;
  }
}
