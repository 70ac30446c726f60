package dev.kindling.bench.suites;

import static dev.kindling.bench.results.Unit.MILLIS;

import dev.kindling.bench.engines.PySpark;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.race.Entrant;
import dev.kindling.bench.race.Laps;
import dev.kindling.bench.race.Pace;
import dev.kindling.bench.race.Race;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import java.util.List;

/** The case in which PySpark fetches a whole cached table as a pandas frame. */
final class ToPandas {
  private static final Query ALL = Query.collect("SELECT * FROM mixed");

  private ToPandas() {}

  private static String table(long rows) {
    return """
      SELECT id,
        CAST(id * 7 %% 50 AS INT) AS quantity,
        if(id %% 11 = 0, NULL, id * 31 %% 100000 / 100D) AS score,
        id %% 3 = 0 AS returned,
        elt(CAST(id %% 4 AS INT) + 1, 'north', 'south', 'east', 'west') AS region,
        if(id %% 13 = 0, NULL, concat('customer ', id * 7919 %% 200000)) AS customer,
        timestamp_seconds(1704067200 + id * 7919 %% 31622400) AS sold,
        date_add(DATE'2024-01-01', CAST(id %% 366 AS INT)) AS due,
        CAST(id * 31 %% 100000 * 0.01 AS DECIMAL(12, 2)) AS price
      FROM range(0, %s, 1, 2)"""
        .formatted(rows);
  }

  static void measure(Bench bench) throws InterruptedException {
    long rows = bench.options().largeRows() / 4;
    bench.measure(Case.of("toPandas", MILLIS).with("rows", rows), of -> race(bench, of, rows));
  }

  private static List<Measurement> race(Bench bench, Case of, long rows) throws Exception {
    PySpark.require();
    try (PySpark stock = PySpark.start(bench.fleet().stock(), PySpark.Action.TO_PANDAS);
        PySpark kindling = PySpark.start(bench.fleet().kindling(), PySpark.Action.TO_PANDAS)) {
      List<PySpark> clients = List.of(stock, kindling);
      clients.forEach(client -> client.cache("mixed", table(rows)));
      try {
        List<Laps> laps =
            Race.run(
                clients.stream().map(client -> Entrant.of(client, ALL)).toList(),
                Pace.exactly(bench.options().pick(3, 1), 1).afterWarmUps(1));
        return Compare.toFirst(laps.stream().map(it -> it.in(of)), 1.5);
      } finally {
        clients.forEach(client -> client.statement("UNCACHE TABLE mixed"));
      }
    }
  }
}
