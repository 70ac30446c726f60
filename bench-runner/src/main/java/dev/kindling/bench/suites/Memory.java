package dev.kindling.bench.suites;

import static dev.kindling.bench.engines.Fleet.KINDLING;
import static dev.kindling.bench.engines.Fleet.STOCK;
import static dev.kindling.bench.results.Unit.MILLIS;
import static dev.kindling.bench.results.Unit.PERCENT;
import static dev.kindling.bench.suites.Compare.NO_SLOWER;
import static dev.kindling.bench.suites.Throughput.FEWER;

import dev.kindling.bench.engines.Answer;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.SparkEngine;
import dev.kindling.bench.race.Entrant;
import dev.kindling.bench.race.Laps;
import dev.kindling.bench.race.Race;
import dev.kindling.bench.race.Referee;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Operators whose state does not fit in the heap. */
final class Memory implements Suite {
  private static final String HEAP = "700m";

  /** The key that three rows in four have in the skewed join. */
  private static final long HOT_KEY = 7;

  @Override
  public String name() {
    return "memory";
  }

  @Override
  public String question() {
    return "Does Kindling finish in a small heap what stock Spark does, and no slower?";
  }

  @Override
  public String method() {
    return """
    Stock Spark and Kindling each have a heap of 700 MB, and their rows come from a range. \
    They warm up once over a twentieth of the rows, and then take turns; their answers must \
    agree. Each query ends in a checksum, which for the sort covers every row's position. In \
    the skewed join three rows in four share a key, and a loop in the runner gives the answer. \
    An engine that runs out of heap has no time, and 100% under 'out of heap'.\
    """;
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    long rows = bench.options().largeRows() / 5 * 3;
    measure(bench, "string keys", rows, Memory::stringKeys);
    measure(bench, "join", rows, Memory::join);
    measure(bench, "sort", rows, Memory::sort);
    measure(bench, "window", rows, Memory::window);
    // Last, since it ends the stock server.
    bench.measure(
        named("skewed join", rows),
        of -> {
          Referee referee = new Referee();
          referee.expect(skewedJoin(rows), "a loop", skewedJoinByLoop(rows));
          return race(bench, of, rows, Memory::skewedJoin, referee);
        });
  }

  private static void measure(Bench bench, String name, long rows, LongFunction<Query> query)
      throws InterruptedException {
    bench.measure(named(name, rows), of -> race(bench, of, rows, query, new Referee()));
  }

  private static Case named(String name, long rows) {
    return Case.of(name, MILLIS).with("rows", rows).with("heap", HEAP);
  }

  private static List<Measurement> race(
      Bench bench, Case of, long rows, LongFunction<Query> query, Referee referee)
      throws Exception {
    List<Entrant> entrants = new ArrayList<>();
    for (String variant : List.of(STOCK, KINDLING)) {
      SparkEngine server =
          bench.fleet().server(variant + ", " + HEAP, usual -> usual.jvmFlags("-Xmx" + HEAP));
      entrants.add(
          Entrant.of(server, query.apply(rows))
              .named(variant)
              .rehearsing(query.apply(rows / FEWER)));
    }
    List<Entrant> exhausted = new ArrayList<>();
    List<Laps> laps =
        Race.runSurvivors(
            entrants,
            bench.options().steady(1, Duration.ofSeconds(1)),
            referee,
            (entrant, error) -> {
              boolean outOfHeap = ((SparkEngine) entrant.engine()).ranOutOfHeap(error);
              if (outOfHeap) {
                exhausted.add(entrant);
              }
              if (!outOfHeap || entrant.variant().equals(KINDLING)) {
                bench.fail(of.label() + " on " + entrant.variant(), error);
              }
            });
    List<Measurement> all =
        new ArrayList<>(Compare.toStock(laps.stream().map(it -> it.in(of)).toList(), NO_SLOWER));
    if (!exhausted.isEmpty()) {
      Case share = of.as(of.benchmark() + ", out of heap", PERCENT);
      exhausted.forEach(it -> it.engine().close());
      Stream.concat(
              exhausted.stream().map(it -> share.measured(it.variant(), List.of(100.0))),
              laps.stream().map(it -> share.measured(it.variant(), List.of(0.0))))
          .forEach(it -> all.add(it.variant().equals(KINDLING) ? it.atMost(0) : it));
    }
    return all;
  }

  private static Query stringKeys(long rows) {
    return over(
        rows,
        """
        SELECT count(*), sum(n), max(k), sum(hash(k))
        FROM (SELECT concat('key ', xxhash64(id)) AS k, count(*) AS n FROM ids GROUP BY 1)\
        """);
  }

  private static Query join(long rows) {
    return over(
        rows,
        """
        SELECT count(*), sum(hash(a.s, b.v))
        FROM (SELECT xxhash64(id) AS k, concat('row ', id) AS s FROM ids) a
        JOIN (SELECT xxhash64(id + 1) AS k, id AS v FROM ids) b ON a.k = b.k\
        """);
  }

  /** Within partitions that a hash decides, since the bounds of a range shuffle vary. */
  private static Query sort(long rows) {
    return over(
        rows,
        """
        SELECT count(*), sum(hash(s, position))
        FROM (SELECT s, monotonically_increasing_id() AS position
              FROM (SELECT /*+ REPARTITION(2, k) */ xxhash64(id) AS k, concat('row ', id) AS s
                    FROM ids SORT BY k, s))\
        """);
  }

  private static Query window(long rows) {
    return over(
        rows,
        """
        SELECT count(*), sum(hash(s, place, running))
        FROM (SELECT concat('row ', id) AS s, rank() OVER w AS place, sum(id) OVER w AS running
              FROM ids WINDOW w AS (PARTITION BY id % 1000 ORDER BY xxhash64(id)))\
        """);
  }

  private static Query skewedJoin(long rows) {
    return over(
        rows,
        """
        SELECT count(*), sum(a.weight * (b.v %% 7 + length(b.s)))
        FROM (SELECT id AS k, id %% 1000 AS weight FROM range(0, %d, 1, 2)) a
        JOIN (SELECT if(id %% 4 = 0, id div 4, %d) AS k, id AS v, concat('row ', id) AS s
              FROM ids) b ON a.k = b.k\
        """
            .formatted(Math.ceilDiv(rows, 4), HOT_KEY));
  }

  private static Answer skewedJoinByLoop(long rows) {
    long sum = 0;
    for (long id = 0; id < rows; id++) {
      long key = id % 4 == 0 ? id / 4 : HOT_KEY;
      sum += key % 1000 * (id % 7 + ("row " + id).length());
    }
    return new Answer(List.of(), List.of(List.of(Answer.Cell.of(rows), Answer.Cell.of(sum))));
  }

  private static Query over(long rows, String sql) {
    return Query.collect(sql).reading("range(0, " + rows + ", 1, 2)", "ids");
  }
}
