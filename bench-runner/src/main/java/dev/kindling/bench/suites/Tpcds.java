package dev.kindling.bench.suites;

import static dev.kindling.bench.results.Unit.MILLIS;

import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.SparkEngine;
import dev.kindling.bench.race.Entrant;
import dev.kindling.bench.race.Pace;
import dev.kindling.bench.race.Race;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import io.trino.tpcds.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A few queries derived from TPC-DS: interpreted, with Spark's generated code, and with Kindling.
 */
final class Tpcds implements Suite {
  private static final List<String> QUERIES = List.of("q3", "q7", "q19", "q53");

  private static final Map<String, String> INTERPRETED =
      Map.of(
          "spark.sql.codegen.wholeStage", "false", "spark.sql.codegen.factoryMode", "NO_CODEGEN");

  @Override
  public String name() {
    return "tpcds";
  }

  @Override
  public String question() {
    return "On reporting queries full of joins, what did generated code gain over interpreting,"
        + " and what does Kindling add?";
  }

  @Override
  public String method() {
    return """
        Data from the Trino generator, one Parquet file a table; the queries are those in Spark's \
        test jar. They are derived from TPC-DS and not comparable to published TPC results. \
        'Interpreted' is the stock server with whole-stage and expression code generation off. \
        The three take turns after one run of warm-up, and their answers must agree.""";
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    String scale = bench.options().scaleOr("0.25");
    for (String query : QUERIES) {
      bench.measure(
          Case.of("reporting", MILLIS).with("query", query).with("scale", scale),
          of -> race(bench, of, Queries.tpc("tpcds", query), scale));
    }
  }

  private static List<Measurement> race(Bench bench, Case of, Query query, String scale)
      throws Exception {
    SparkEngine stock = bench.fleet().stock();
    SparkEngine kindling = bench.fleet().kindling();
    for (Table table : Table.getBaseTables()) {
      if (query.reads(table.getName())) {
        Path parquet = Dataset.tpcds(table, scale).parquet(bench);
        stock.view(table.getName(), parquet);
        kindling.view(table.getName(), parquet);
      }
    }
    List<Entrant> entrants =
        List.of(
            Entrant.of(stock, query),
            Entrant.of(kindling, query),
            Entrant.of(stock, query).named("interpreted").with(INTERPRETED));
    Pace pace = bench.options().steady(1, Duration.ofMillis(900));
    return Compare.toFirst(
        Race.run(entrants, pace).stream().map(it -> it.in(of)), Compare.NO_SLOWER);
  }
}
