package dev.kindling.bench.suites;

import static dev.kindling.bench.engines.Fleet.COMET;
import static dev.kindling.bench.engines.Fleet.KINDLING;
import static dev.kindling.bench.results.Unit.CLASSES;
import static dev.kindling.bench.results.Unit.MILLIS;

import dev.kindling.bench.engines.Engine;
import dev.kindling.bench.engines.PySpark;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.SparkEngine;
import dev.kindling.bench.race.Crowd;
import dev.kindling.bench.race.Entrant;
import dev.kindling.bench.race.Pace;
import dev.kindling.bench.race.Race;
import dev.kindling.bench.race.Referee;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A dashboard's small queries, from PySpark. */
final class Dashboards implements Suite {
  private static final double TARGET = 4;
  private static final int CLIENTS = 16;
  private static final int VALUES = 300;

  /** It has no factor in common with the number of values, so its multiples visit them all. */
  private static final int STRIDE = 7;

  private static final Map<String, String> SETTINGS =
      Map.of("spark.sql.shuffle.partitions", Integer.toString(QuerySet.SPARKS_PARTITIONS));

  @Override
  public String name() {
    return "dashboards";
  }

  @Override
  public String question() {
    return "How fast are a dashboard's panels from PySpark, for one client and for 16?";
  }

  @Override
  public String method() {
    return """
    The panels group, join, sort and add up 200,000 cached sales of 200 stores, with Spark's 200 \
    shuffle partitions. A time is that of PySpark's collect(), with a value that the panel has \
    not had, after 40 such runs of each panel; the engines take turns, and their answers must \
    agree. Classes are those that Janino compiled, plus those that Kindling emitted, while a new \
    session ran each panel once. The 16 clients are processes on the same machine. Each sends \
    its next panel when it has the last, and their times include spark.sql(). toPandas() \
    fetches a cached table of nine columns, and the frames' checksums must agree.\
    """;
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    Panels panels = new Panels(bench);
    Case mean = Case.of("panels, geometric mean", MILLIS);
    List<Case> each =
        panels.names().stream().map(name -> Case.of("panel", MILLIS).with("query", name)).toList();
    bench.measureTogether(
        Stream.concat(Stream.of(mean), each.stream()).toList(),
        selected -> oneClient(panels, selected.contains(mean) ? each : selected, mean));
    bench.measure(Case.of("new client: classes made", CLASSES), of -> newClient(panels, of));
    bench.measure(
        Case.of("many clients: time a panel", MILLIS).with("clients", CLIENTS),
        of -> manyClients(panels, of));
    ToPandas.measure(bench);
  }

  private static List<Measurement> oneClient(Panels panels, List<Case> cases, Case mean)
      throws Exception {
    List<Measurement> all = new ArrayList<>();
    try (Clients clients = new Clients()) {
      for (SparkEngine server : panels.warmServers()) {
        clients.add(server, panels);
      }
      int runs = panels.bench.options().pick(5, 2);
      for (Case of : cases) {
        String name = Objects.requireNonNull(of.parameters().get("query"));
        int first = panels.takeValues(4 * runs);
        List<Entrant> entrants =
            clients.all.stream()
                .map(it -> Entrant.of(it, run -> panels.query(name, first + run)).with(SETTINGS))
                .toList();
        all.addAll(
            Compare.toStock(
                Race.run(entrants, Pace.exactly(4, runs)).stream().map(it -> it.in(of)).toList(),
                Compare.NO_SLOWER));
      }
    }
    if (cases.size() == panels.names().size()) {
      all.addAll(Compare.toStock(geometricMeans(all, mean), TARGET));
    }
    return all;
  }

  private static List<Measurement> geometricMeans(List<Measurement> panels, Case of) {
    Map<String, Double> logs =
        panels.stream()
            .collect(
                Collectors.groupingBy(
                    Measurement::variant,
                    LinkedHashMap::new,
                    Collectors.averagingDouble(it -> Math.log(it.median()))));
    return logs.entrySet().stream()
        .map(mean -> of.measured(mean.getKey(), List.of(Math.exp(mean.getValue()))))
        .toList();
  }

  private static List<Measurement> newClient(Panels panels, Case of) throws Exception {
    List<Measurement> all = new ArrayList<>();
    Referee referee = new Referee();
    int value = panels.takeValues(1);
    for (SparkEngine server : panels.warmServers()) {
      if (!server.name().equals(COMET)) {
        try (Clients clients = new Clients()) {
          long before = server.classesMade();
          PySpark client = clients.add(server, panels);
          panels
              .names()
              .forEach(name -> referee.time(server.name(), client, panels.query(name, value)));
          Measurement count =
              of.measured(server.name(), List.of((double) (server.classesMade() - before)));
          all.add(server.name().equals(KINDLING) ? count.atMost(0) : count);
        }
      }
    }
    return all;
  }

  private static List<Measurement> manyClients(Panels panels, Case of) throws Exception {
    List<String> names = panels.names();
    int rounds = panels.bench.options().pick(4, 1);
    int first = panels.takeValues(CLIENTS * (1 + rounds));
    // A session's first panels are not timed: stock Spark compiles all its classes for them.
    List<List<Query>> warmUps = new ArrayList<>();
    List<List<Query>> timed = new ArrayList<>();
    for (int client = 0; client < CLIENTS; client++) {
      List<Query> queries = new ArrayList<>();
      for (int run = 0; run < (1 + rounds) * names.size(); run++) {
        int value = first + CLIENTS * (run / names.size()) + client;
        queries.add(panels.query(names.get((client + run) % names.size()), value));
      }
      warmUps.add(queries.subList(0, names.size()));
      timed.add(queries.subList(names.size(), queries.size()));
    }
    List<Measurement> rates = new ArrayList<>();
    List<Measurement> tails = new ArrayList<>();
    Referee referee = new Referee();
    try (Clients clients = new Clients()) {
      for (SparkEngine server : panels.warmServers()) {
        clients.moveTo(server, CLIENTS, panels);
        var _ = Crowd.run(clients.all, warmUps, referee);
        server.settle(Duration.ofSeconds(3));
        Crowd crowd = Crowd.run(clients.all, timed, referee);
        rates.add(of.measured(server.name(), List.of(crowd.millisAQuery())));
        tails.add(
            of.as("many clients: 99th percentile", MILLIS)
                .measured(server.name(), List.of(crowd.percentile(99))));
        server.settle(Duration.ofSeconds(1));
      }
    }
    return Stream.concat(
            Compare.toStock(rates, TARGET).stream(), Compare.toStock(tails, 1.0).stream())
        .toList();
  }

  /** The queries, and the values that the servers have seen. */
  private static final class Panels {
    private final Bench bench;
    private final SequencedMap<String, String> statements = ShopData.statements("panels");
    private final Set<SparkEngine> warm = new HashSet<>();
    private final int warmUps;
    private int valuesTaken;

    Panels(Bench bench) {
      this.bench = bench;
      warmUps = bench.options().steady(40, Duration.ZERO).warmUps();
      valuesTaken = warmUps;
    }

    List<String> names() {
      return List.copyOf(statements.sequencedKeySet());
    }

    /** The number of the first of so many values that no panel has had. */
    int takeValues(int count) {
      valuesTaken += count;
      return valuesTaken - count;
    }

    Query query(String name, int valueNumber) {
      String value = Integer.toString(1 + valueNumber * STRIDE % VALUES);
      return Query.collect(Objects.requireNonNull(statements.get(name)).replace("{n}", value));
    }

    /** A session's views are its own, and the cache is the server's. */
    void giveTables(Engine session) throws IOException, InterruptedException {
      ShopData.withTables(bench, Query.collect("SELECT * FROM sales, stores"), List.of(session));
      session.use(SETTINGS);
    }

    /** Each has cached the tables and run the panels. */
    List<SparkEngine> warmServers() throws Exception {
      PySpark.require();
      List<SparkEngine> servers =
          QuerySet.sparks(bench).stream().map(SparkEngine.class::cast).toList();
      for (SparkEngine server : servers) {
        if (warm.add(server)) {
          try (Clients clients = new Clients()) {
            PySpark client = clients.add(server, this);
            client.statement("CACHE TABLE sales");
            client.statement("CACHE TABLE stores");
            for (int run = 0; run < warmUps; run++) {
              for (String name : names()) {
                client.run(query(name, run));
              }
            }
          }
          server.settle(Duration.ofSeconds(5));
        }
      }
      return servers;
    }
  }

  /** PySpark processes that end together. */
  private static final class Clients implements AutoCloseable {
    private final List<PySpark> all = new ArrayList<>();

    PySpark add(SparkEngine server, Panels panels) throws IOException, InterruptedException {
      all.add(PySpark.start(server, PySpark.Action.COLLECT));
      panels.giveTables(all.getLast());
      return all.getLast();
    }

    /** Makes it so many, each with a new session on the server. */
    void moveTo(SparkEngine server, int count, Panels panels)
        throws IOException, InterruptedException {
      for (PySpark client : all) {
        client.connect(server);
        panels.giveTables(client);
      }
      while (all.size() < count) {
        add(server, panels);
      }
    }

    @Override
    public void close() {
      all.forEach(PySpark::close);
    }
  }
}
