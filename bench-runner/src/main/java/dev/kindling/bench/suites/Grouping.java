package dev.kindling.bench.suites;

import static dev.kindling.bench.engines.Fleet.KINDLING;
import static dev.kindling.bench.engines.Fleet.STOCK;
import static dev.kindling.bench.results.Unit.MILLIS;
import static dev.kindling.bench.results.Unit.NANOS_A_ROW;
import static dev.kindling.bench.suites.Compare.NO_SLOWER;
import static dev.kindling.bench.suites.Throughput.FEWER;
import static dev.kindling.bench.suites.Throughput.pace;

import dev.kindling.bench.engines.Engine;
import dev.kindling.bench.engines.Fleet;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.SparkEngine;
import dev.kindling.bench.race.Entrant;
import dev.kindling.bench.race.Race;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import dev.kindling.cli.Workloads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Warm speed of grouped aggregates. */
final class Grouping implements Suite {
  @Override
  public String name() {
    return "grouping";
  }

  @Override
  public String question() {
    return "What does Kindling gain on GROUP BY, with few keys and with millions?";
  }

  @Override
  public String method() {
    return """
    Stock Spark and Kindling warm up over a twentieth of the rows, and then take turns; their \
    answers must agree. The dashboard, after ten such runs, filters cached sales on a \
    timestamp range and a list of strings, and sums a decimal product by day in New York. The \
    many keys, after three, come from a range, on two new servers with a heap of 1 GB. The \
    five queries of a web shop's visits read Parquet, with 2 shuffle partitions and then with \
    Spark's 200, after two runs of warm-up over all the rows; a sum adds their medians.\
    """;
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    long rows = bench.options().largeRows();
    Case sales = Case.of("sales dashboard", NANOS_A_ROW).with("rows", rows);
    bench.measure(sales, of -> dashboard(bench, of, rows));
    Case grouping = Case.of("group by", MILLIS).with("keys", rows / 4).with("heap", "1g");
    bench.measure(grouping, of -> manyKeys(bench, of, rows / 4));
    visits(bench, QuerySet.FEW_PARTITIONS);
    visits(bench, QuerySet.SPARKS_PARTITIONS);
  }

  private static void visits(Bench bench, int partitions) throws InterruptedException {
    Map<String, String> queries = ShopData.statements("grouping");
    long rows = ShopData.visits(bench.options());
    Case summed =
        Case.of("visits, summed", MILLIS).with("rows", rows).with("partitions", partitions);
    new QuerySet(bench, "visits", summed, partitions, new QuerySet.Targets(null, 1.5, null))
        .measure(
            List.copyOf(queries.keySet()),
            queries.size(),
            () -> QuerySet.sparks(bench),
            (name, engines) ->
                ShopData.withTables(
                    bench, Query.collect(Objects.requireNonNull(queries.get(name))), engines),
            bench.options().steady(2, Duration.ofSeconds(2)));
  }

  private static List<Measurement> dashboard(Bench bench, Case of, long rows) throws Exception {
    Map<String, String> zone = Map.of("spark.sql.session.timeZone", Workloads.SALES_ZONE);
    Query query = Query.collect(Workloads.salesDashboard("sales"));
    List<Entrant> entrants = new ArrayList<>();
    for (Engine engine : List.of(bench.fleet().stock(), bench.fleet().kindling())) {
      engine.cache("sales", Workloads.sales(rows));
      engine.cache("fewer_sales", Workloads.sales(rows / FEWER));
      Entrant entrant =
          Entrant.of(engine, query).rehearsing(query.reading("fewer_sales", "sales")).with(zone);
      entrants.add(engine.name().equals(KINDLING) ? entrant.onKernels() : entrant);
    }
    return Compare.toFirst(
        Race.run(entrants, bench.options().steady(10, Duration.ofSeconds(2))).stream()
            .map(it -> it.perRow(of, rows)),
        8.0);
  }

  private static List<Measurement> manyKeys(Bench bench, Case of, long keys) throws Exception {
    Fleet.Setup smallHeap = server -> server.jvmFlags("-Xmx1g");
    try (SparkEngine stock = bench.fleet().fresh(STOCK, smallHeap);
        SparkEngine kindling = bench.fleet().fresh(KINDLING, smallHeap)) {
      List<Entrant> entrants =
          Stream.of(stock, kindling)
              .map(it -> Entrant.of(it, Queries.manyKeys(keys)))
              .map(it -> it.rehearsing(Queries.manyKeys(keys / FEWER)))
              .toList();
      return Compare.toFirst(
          Race.run(entrants, pace(bench)).stream().map(it -> it.in(of)), NO_SLOWER);
    }
  }
}
