package dev.kindling.cli;

import dev.kindling.cli.DemoSession.Counters;
import dev.kindling.cli.DemoSession.Run;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The demo's queries and its report. It runs on the Scala Connect client's class path. */
final class DemoClient {
  private static final String BIG = "days";
  private static final String SALES = "sales";
  private static final String SMALL = "few_days";
  private static final String FEW_SALES = "few_sales";
  private static final int PANEL_ROWS = 200_000;
  private static final int PANEL_WARM_UPS = 10;
  private static final int SMALL_ROWS = 100_000;
  private static final int RUNS = 3;
  private static final int FIRST_RUNS = 7;
  private static final String LINE = "  %-24s %10s %10s %9s   %s%n";

  private final DemoSession session;

  /** A query of the table that it is given. With {@code rowsOut}, its rows are read and dropped. */
  private record Query(String name, String table, UnaryOperator<String> over, boolean rowsOut) {
    static Query max(String name, List<String> expressions) {
      return new Query(name, BIG, table -> Workloads.maxOf(expressions, table), false);
    }

    static Query rowsOut(String name, List<String> expressions) {
      return new Query(name, BIG, table -> Workloads.rowsOut(expressions, table), true);
    }
  }

  private DemoClient(String url) {
    session = new DemoSession(url);
  }

  /** Takes the server's connection string and the big table's size. */
  public static void main(String[] args) {
    ChildJvm.exitWithParent();
    try {
      new DemoClient(args[0]).run(Long.parseLong(args[1]));
      System.exit(0);
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      System.err.println("kindling: the demo failed: " + Errors.describe(e));
      System.exit(1);
    }
  }

  private void run(long rows) throws InterruptedException {
    List<Query> queries =
        List.of(
            new Query("sales dashboard", SALES, Workloads::salesDashboard, false),
            Query.max("ladder 16", Workloads.ladder(16)),
            Query.max("chains", Workloads.chains()),
            Query.max("mixed list", Workloads.mixed()),
            Query.rowsOut("ladder 16, rows out", Workloads.ladder(16)),
            Query.rowsOut("i + 1, rows out", List.of("i + 1")));

    System.out.printf("Caching two tables of %,d rows through the Scala Connect client%n", rows);
    session.collect("SET TIME ZONE '" + Workloads.SALES_ZONE + "'");
    session.collect("CACHE TABLE " + SALES + " AS " + Workloads.sales(rows));
    session.collect(Workloads.cacheDays(BIG, rows));
    session.collect(Workloads.cacheDays(SMALL, SMALL_ROWS));
    System.out.printf("Waiting for the JIT to compile the kernels%n");
    session.awaitWarm();
    // A shape earns its fused kernel by the rows it has seen.
    for (Query query : queries) {
      run(query);
      run(query);
    }
    session.awaitWarm();

    System.out.printf("%nWarm queries over %,d rows, median of %d runs%n", rows, RUNS);
    System.out.printf(LINE, "", "off", "on", "speed-up", "ran on");
    Counters start = session.counters();
    queries.forEach(this::compareWarm);
    if (session.counters().since(start, "rows_fused") == 0) {
      throw new IllegalStateException("no rows ran on a fused kernel");
    }

    System.out.printf(
        "%nFirst runs over %,d rows, median of %d different queries%n", SMALL_ROWS, FIRST_RUNS);
    System.out.printf(LINE, "", "off", "on", "speed-up", "new classes, off and on");
    compareFirstRuns(
        "new constant",
        IntStream.rangeClosed(0, FIRST_RUNS)
            .mapToObj(k -> Workloads.dashboard(k * 100 + 17, SMALL))
            .toList());
    Random random = new Random(1);
    compareFirstRuns(
        "new shape",
        Stream.generate(() -> Workloads.maxOf(Workloads.newShape(random), SMALL))
            .limit(FIRST_RUNS + 1)
            .toList());

    comparePanels();
    System.out.printf(
        "%nEvery answer equals Spark's own. 'off' is spark.kindling.mode=off on the same server.%n");
  }

  private void comparePanels() throws InterruptedException {
    Map<String, IntFunction<String>> panels = new LinkedHashMap<>();
    panels.put("GROUP BY, ORDER BY", price -> Workloads.revenueByRegion(FEW_SALES, price));
    panels.put("JOIN, GROUP BY, top 3", price -> Workloads.topManagers(FEW_SALES, price));
    session.collect("SET spark.sql.shuffle.partitions=200");
    session.collect("CACHE TABLE " + FEW_SALES + " AS " + Workloads.sales(PANEL_ROWS));
    session.collect(Workloads.CACHE_REGIONS);
    System.out.printf(
        "%nDashboard panels over %,d rows, with a new filter value each time, median of %d runs%n",
        PANEL_ROWS, FIRST_RUNS);
    for (boolean on : List.of(false, true)) {
      session.kindling(on);
      for (int price = 0; price < PANEL_WARM_UPS; price++) {
        for (IntFunction<String> panel : panels.values()) {
          session.collect(panel.apply(price));
        }
      }
    }
    session.awaitWarm();
    System.out.printf(LINE, "", "off", "on", "speed-up", "new classes, off and on");
    panels.forEach(
        (name, panel) ->
            compareFirstRuns(
                name, IntStream.rangeClosed(100, 100 + FIRST_RUNS).mapToObj(panel).toList()));
    System.out.printf(
        "  Off, each has several jobs, with shuffles between them. On, it is one job of one task.%n");
  }

  private void compareWarm(Query query) {
    session.kindling(false);
    List<Run> off = Stream.generate(() -> run(query)).limit(RUNS).toList();
    session.kindling(true);
    Counters before = session.counters();
    List<Run> on = Stream.generate(() -> run(query)).limit(RUNS).toList();
    String tier = busiestTier(before, session.counters());
    on.forEach(run -> checkAgree(query.name(), off.getFirst(), run));
    if (query.rowsOut()) {
      // The timed rows were thrown away, so fetch those of the small table: the same shape.
      Run ours = session.collect(query.over().apply(SMALL));
      session.kindling(false);
      checkAgree(query.name(), session.collect(query.over().apply(SMALL)), ours);
    }
    report(query.name(), off, on, tier);
  }

  /** Runs each query once in each mode. The first only shows the server this kind of query. */
  private void compareFirstRuns(String name, List<String> queries) {
    FirstRuns off = firstRuns(false, queries);
    FirstRuns on = firstRuns(true, queries);
    for (int k = 0; k < off.runs().size(); k++) {
      checkAgree(name, off.runs().get(k), on.runs().get(k));
    }
    report(name, off.runs(), on.runs(), off.classes() + " and " + on.classes());
  }

  private record FirstRuns(List<Run> runs, long classes) {}

  private FirstRuns firstRuns(boolean kindling, List<String> queries) {
    session.kindling(kindling);
    session.collect(queries.getFirst());
    // The first reading may compile the classes of its own query.
    session.counters();
    Counters before = session.counters();
    List<Run> runs = queries.stream().skip(1).map(session::collect).toList();
    Counters after = session.counters();
    return new FirstRuns(
        runs, after.since(before, "janino_classes") + after.since(before, "classes_emitted"));
  }

  private Run run(Query query) {
    String sql = query.over().apply(query.table());
    return query.rowsOut() ? session.discard(sql) : session.collect(sql);
  }

  private static String busiestTier(Counters before, Counters after) {
    long fused = after.since(before, "rows_fused");
    long primitives = after.since(before, "rows_primitives");
    if (fused + primitives <= after.since(before, "rows_spark")) {
      return "Spark's code";
    }
    return fused >= primitives ? "fused kernel" : "primitives";
  }

  private static void checkAgree(String name, Run spark, Run kindling) {
    if (!sorted(spark).equals(sorted(kindling))) {
      throw new IllegalStateException("Kindling's answer to '" + name + "' is not Spark's");
    }
  }

  private static List<String> sorted(Run run) {
    return run.answer().stream().map(Object::toString).sorted().toList();
  }

  private static void report(String name, List<Run> off, List<Run> on, String note) {
    double slow = median(off);
    double fast = median(on);
    System.out.printf(
        "  %-24s %,7.0f ms %,7.0f ms %8.1fx   %s%n", name, slow, fast, slow / fast, note);
  }

  private static double median(List<Run> runs) {
    return runs.stream().mapToDouble(Run::millis).sorted().toArray()[runs.size() / 2];
  }
}
