package dev.kindling.bench.suites;

import static dev.kindling.bench.engines.Fleet.COMET;
import static dev.kindling.bench.engines.Fleet.KINDLING;
import static dev.kindling.bench.engines.Fleet.STOCK;
import static dev.kindling.bench.results.Unit.MILLIS;

import dev.kindling.bench.engines.PySpark;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.SparkEngine;
import dev.kindling.bench.race.Referee;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import dev.kindling.cli.Workloads;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The first few runs of a query on a server that has only just started. */
final class YoungServer implements Suite {
  private static final int RUNS = 5;
  private static final int UNTIMED = 2;
  private static final String LADDER = "ladder, runs 3 to 5";
  private static final String SCAN = "q6 from Parquet, runs 3 to 5";

  @Override
  public String name() {
    return "young-server";
  }

  @Override
  public String question() {
    return "How fast is a query's third run, on a server that is a minute old?";
  }

  @Override
  public String method() {
    return """
    Each engine in turn gets a new server, with Spark's 200 shuffle partitions, and a PySpark \
    client that names a Parquet table and caches another. The server is then left alone until its \
    process is a minute old. Q6, derived from TPC-H, runs five times, and then ladder 16 does. The \
    samples are the last three runs of each, timed in Python from collect() to its return, and \
    the answers must agree. Comet runs only Q6.\
    """;
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    Options options = bench.options();
    bench.measureTogether(
        List.of(
            Case.of(SCAN, MILLIS).with("scale", options.scaleOr("1")),
            Case.of(LADDER, MILLIS).with("entries", 16).with("rows", options.largeRows())),
        cases -> measure(bench, cases));
  }

  private static List<Measurement> measure(Bench bench, List<Case> cases) throws Exception {
    PySpark.require();
    List<Case> scans = cases.stream().filter(of -> of.benchmark().equals(SCAN)).toList();
    Referee referee = new Referee();
    List<Measurement> all = new ArrayList<>();
    for (String name : List.of(STOCK, KINDLING)) {
      all.addAll(firstRuns(bench, name, cases, referee));
    }
    if (bench.options().hasPeer(COMET) && !scans.isEmpty()) {
      all.addAll(firstRuns(bench, COMET, scans, referee));
    }
    return cases.stream().flatMap(of -> compared(of, all)).toList();
  }

  private static Stream<Measurement> compared(Case of, List<Measurement> all) {
    List<Measurement> own =
        all.stream().filter(it -> it.benchmark().equals(of.benchmark())).toList();
    if (of.benchmark().equals(LADDER)) {
      return Compare.toStock(own, 15.0).stream();
    }
    Stream<Measurement> toStock = Compare.toStock(own, Compare.NO_SLOWER).stream();
    if (!own.getLast().variant().equals(COMET)) {
      return toStock;
    }
    Case peer = of.as(SCAN + ", against Comet", MILLIS);
    Stream<Measurement> pair =
        own.reversed().stream().limit(2).map(it -> peer.measured(it.variant(), it.samples()));
    return Stream.concat(toStock, Compare.toFirst(pair, 1.2).stream());
  }

  private static List<Measurement> firstRuns(
      Bench bench, String name, List<Case> cases, Referee referee) throws Exception {
    Options options = bench.options();
    Path lineitem = Dataset.tpch(TpchTable.LINE_ITEM, options.scaleOr("1")).parquet(bench);
    try (SparkEngine server = bench.fleet().asShipped(name);
        PySpark client = PySpark.start(server, PySpark.Action.COLLECT)) {
      client.use(Map.of("spark.sql.shuffle.partitions", "" + QuerySet.SPARKS_PARTITIONS));
      client.view("lineitem", lineitem);
      client.cache("days", Workloads.days(options.largeRows()));
      Thread.sleep(options.pick(Duration.ofMinutes(1), Duration.ZERO).minus(server.age()));
      List<Measurement> taken = new ArrayList<>();
      for (Case of : cases) {
        Query query =
            of.benchmark().equals(SCAN)
                ? Queries.tpc("tpch", "q6")
                : Query.collect(Workloads.maxOf(Workloads.ladder(16), "days"));
        List<Double> millis =
            Stream.generate(() -> referee.time(name, client, query)).limit(RUNS).toList();
        bench.say("  %s, every run: %s".formatted(name, millis.stream().map(Math::round).toList()));
        taken.add(of.measured(name, millis.subList(UNTIMED, RUNS)));
      }
      if (name.equals(COMET) && !explainsComet(server, lineitem)) {
        throw new IllegalStateException("Comet took no part of the plan");
      }
      return taken;
    }
  }

  private static boolean explainsComet(SparkEngine server, Path lineitem) throws Exception {
    server.view("lineitem", lineitem);
    return server.explain(Queries.tpc("tpch", "q6")).contains("Comet");
  }
}
