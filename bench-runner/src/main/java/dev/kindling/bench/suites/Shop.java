package dev.kindling.bench.suites;

import static dev.kindling.bench.results.Unit.MILLIS;
import static dev.kindling.bench.suites.QuerySet.SPARKS_PARTITIONS;

import dev.kindling.bench.engines.Query;
import dev.kindling.bench.results.Case;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Everyday reports and ETL jobs: strings, nested values, CSV and JSON in, and Parquet out. */
final class Shop implements Suite {
  @Override
  public String name() {
    return "shop";
  }

  @Override
  public String question() {
    return "What does Kindling gain on everyday reports and ETL jobs, with Spark's default settings?";
  }

  @Override
  public String method() {
    return """
    A made-up web shop, in Parquet, CSV and JSON lines, with Spark's 200 shuffle partitions. Ten \
    reports are collected, and their answers must agree. Four ETL jobs are timed until they have \
    overwritten a folder with Parquet; stock Spark then reads each engine's last files, whose \
    schema, row count and checksum must agree. Engines take turns, after two runs of warm-up; a \
    sum adds the medians, and kindling_queries() counts the operators.\
    """;
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    measure(bench, "reports", false, new QuerySet.Targets(null, 1.5, null));
    measure(bench, "etl", true, new QuerySet.Targets(2.0, 1.2, null));
  }

  private static void measure(Bench bench, String file, boolean writes, QuerySet.Targets targets)
      throws InterruptedException {
    Map<String, String> queries = ShopData.statements(file);
    Case summed =
        Case.of(file + ", summed", MILLIS)
            .with("rows", ShopData.visits(bench.options()))
            .with("partitions", SPARKS_PARTITIONS);
    new QuerySet(bench, file, summed, SPARKS_PARTITIONS, targets)
        .measure(
            List.copyOf(queries.keySet()),
            queries.size(),
            () -> QuerySet.sparks(bench),
            (name, engines) -> {
              String sql = Objects.requireNonNull(queries.get(name));
              Query query =
                  writes ? Query.write(sql, bench.fleet().scratchFolder()) : Query.collect(sql);
              return ShopData.withTables(bench, query, engines);
            },
            bench.options().steady(2, Duration.ofSeconds(3)));
  }
}
