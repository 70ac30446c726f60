package dev.kindling.bench.suites;

import static dev.kindling.bench.engines.Fleet.KINDLING;
import static dev.kindling.bench.results.Unit.MILLIS;
import static dev.kindling.bench.suites.Compare.NO_SLOWER;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingDouble;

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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The 22 queries derived from TPC-H. */
final class Tpch implements Suite {
  private static final int QUERIES = 22;
  private static final int SCAN_WARM_UPS = 10;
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
        run from Parquet, by default at scale 1, after one run of warm-up; the sum adds their \
        medians. Q1 and Q6, which only scan, filter and aggregate, then run again, from Parquet \
        and from each engine's own cache, after ten runs of warm-up at scale 0.1. Engines take \
        turns, and their answers must agree. 'Less an empty table' subtracts each engine's \
        median on a lineitem with no rows. Where the JVM prefers 512-bit vectors, a second \
        Kindling server runs with -XX:UseAVX=2.""";
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    String scale = bench.options().scaleOr("1");
    for (int number = 1; number <= QUERIES; number++) {
      String query = "q" + number;
      bench.measure(
          Case.of(EACH, MILLIS).with("query", query).with("scale", scale),
          of -> oneOfAll(bench, of, query, scale));
    }
    sum(bench, scale);

    scan(bench, "q1", PARQUET, 5);
    scan(bench, "q6", PARQUET, NO_SLOWER);
    // Last, since Spark would answer from the cache any later query of the same files.
    scan(bench, "q1", CACHED, 15);
    scan(bench, "q6", CACHED, 2);
  }

  private static List<Measurement> oneOfAll(Bench bench, Case of, String name, String scale)
      throws Exception {
    Query query = Queries.tpc("tpch", name);
    for (TpchTable<?> table : TpchTable.getTables()) {
      if (query.reads(table.getTableName())) {
        Path parquet = Dataset.tpch(table, scale).parquet(bench);
        engines(bench).forEach(engine -> engine.view(table.getTableName(), parquet));
      }
    }
    return compare(
        race(bench, engines(bench), query, query, 1).stream().map(it -> it.in(of)), NO_SLOWER);
  }

  private static void sum(Bench bench, String scale) {
    List<Measurement> each = bench.measurements();
    if (each.stream().map(Measurement::parameters).distinct().count() == QUERIES) {
      Case of = Case.of("the 22, summed", MILLIS).with("scale", scale);
      Map<String, Double> sums =
          each.stream()
              .collect(
                  groupingBy(
                      Measurement::variant,
                      LinkedHashMap::new,
                      summingDouble(Measurement::median)));
      bench.derive(compare(totals(of, sums, sums.keySet().stream()), 1.5));
      if (sums.containsKey(Fleet.AVX2)) {
        Case narrow = of.as("the 22, summed, with AVX2", MILLIS);
        Stream<String> pair = Stream.of(Fleet.STOCK, Fleet.AVX2);
        bench.derive(Compare.toFirst(totals(narrow, sums, pair), Fleet.AVX2, 1.0));
      }
    }
  }

  private static Stream<Measurement> totals(
      Case of, Map<String, Double> sums, Stream<String> variants) {
    return variants.map(it -> of.measured(it, List.of(Objects.requireNonNull(sums.get(it)))));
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
              race(bench, engines(bench), query, over(bench, name, fewer, source), SCAN_WARM_UPS);
          List<Measurement> all =
              new ArrayList<>(compare(laps.stream().map(it -> it.in(of)), target));
          if (bench.options().peers()) {
            Fleet fleet = bench.fleet();
            if (!fleet.comet().explain(query).contains("Comet")) {
              throw new IllegalStateException("Comet took no part of the plan");
            }
            Query empty = over(bench, name, lineitem.emptied(), source);
            List<Engine> pair = List.of(fleet.kindling(), fleet.duckDb());
            all.addAll(againstPeers(of, laps, race(bench, pair, empty, empty, SCAN_WARM_UPS)));
          }
          return all;
        });
  }

  private static List<Measurement> againstPeers(Case of, List<Laps> laps, List<Laps> empty) {
    Case whole = of.as("against Comet", MILLIS);
    Case net = of.as("against DuckDB, less an empty table", MILLIS);
    Stream<Measurement> besideComet =
        Stream.of(Fleet.COMET, KINDLING).map(variant -> find(laps, variant).in(whole));
    Stream<Measurement> besideDuckDb =
        Stream.of(Fleet.DUCKDB, KINDLING)
            .map(variant -> less(find(laps, variant), find(empty, variant).median()).in(net));
    return Stream.concat(
            Compare.toFirst(besideComet, 1.2).stream(), Compare.toFirst(besideDuckDb, 0.5).stream())
        .toList();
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
    for (Engine engine : engines(bench)) {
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

  private static List<Laps> race(
      Bench bench, List<Engine> engines, Query query, Query rehearsal, int warmUps) {
    return Race.run(
        engines.stream().map(engine -> Entrant.of(engine, query).rehearsing(rehearsal)).toList(),
        bench.options().steady(warmUps, Duration.ofSeconds(4)));
  }

  /** Each against stock, with a target for Kindling; but AVX2 against Kindling. */
  private static List<Measurement> compare(Stream<Measurement> variants, double target) {
    return Compare.toFirst(variants, target).stream()
        .map(
            it ->
                it.variant().equals(Fleet.AVX2)
                    ? it.against(KINDLING).atLeast(Compare.WITH_AVX2)
                    : it)
        .toList();
  }

  private static List<Engine> engines(Bench bench) throws Exception {
    Fleet fleet = bench.fleet();
    List<Engine> engines = new ArrayList<>(List.of(fleet.stock(), fleet.kindling()));
    if (Fleet.hasAvx512()) {
      engines.add(fleet.avx2());
    }
    if (bench.options().peers()) {
      engines.addAll(List.of(fleet.comet(), fleet.duckDb()));
    }
    return engines;
  }
}
