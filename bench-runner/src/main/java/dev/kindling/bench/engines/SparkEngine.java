package dev.kindling.bench.engines;

import static java.util.stream.Collectors.toMap;

import dev.kindling.cli.Workloads;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** A Spark Connect server in a process of its own, and one session on it. */
public final class SparkEngine implements Engine {
  /** A running server: where it listens, how to end it, and what it has printed. */
  record Server(int port, ProcessHandle process, Runnable stop, Supplier<String> log) {}

  private static final Duration WARM_LIMIT = Duration.ofMinutes(2);

  /** Longer than the pause that Kindling makes in its warming after each query. */
  private static final Duration WARM_PAUSE = Duration.ofMillis(700);

  private static final Duration WARM_POLL = Duration.ofSeconds(2);

  private static final Duration IDLE_WINDOW = Duration.ofMillis(60);

  /** The step in which CPU time is counted. An idle server uses one, and 2% of the window. */
  private static final Duration TICK = Duration.ofMillis(10);

  private final String name;
  private final boolean kindling;
  private final Server server;
  private final Set<String> cached = new HashSet<>();
  private final Map<String, Path> views = new HashMap<>();
  private ConnectClient client;
  private boolean closed;
  private Map<String, String> settings = Map.of();

  SparkEngine(String name, boolean kindling, Server server) {
    this.name = name;
    this.kindling = kindling;
    this.server = server;
    this.client = new ConnectClient(server.port());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Answer run(Query query) {
    if (query.output() != null) {
      return client.run(Plans.save(Plans.sql(query), "parquet", query.output().resolve(name)));
    }
    return query.discarded()
        ? client.run(Plans.discard(Plans.sql(query)))
        : client.collect(Plans.sql(query));
  }

  public String explain(Query query) {
    return client.explain(Plans.sql(query));
  }

  @Override
  public void cache(String table, String select) {
    if (!cached.contains(table)) {
      client.run(Plans.statement("CACHE TABLE " + table + " AS " + select));
      cached.add(table);
    }
  }

  @Override
  public void view(String view, Path parquet) {
    if (!parquet.equals(views.get(view))) {
      client.run(Plans.parquetView(view, parquet));
      views.put(view, parquet);
    }
  }

  /** Makes a view read the files that {@link #save} wrote as {@code csv} or {@code json}. */
  public void textView(String view, String format, String schema, Path folder) {
    client.run(Plans.textView(view, format, schema, folder));
  }

  /** Rewrites text with {@code |} between its fields as a folder with one Parquet file. */
  public void convert(Path text, String schema, Path parquet) {
    client.run(Plans.textToParquet(text, schema, parquet));
  }

  /** Writes a query's rows in one of Spark's formats, with a file for each partition. */
  public void save(Query query, String format, Path folder) {
    client.run(Plans.save(Plans.sql(query), format, folder));
  }

  @Override
  public void use(Map<String, String> wanted) {
    if (!wanted.equals(settings)) {
      client.unset(settings.keySet());
      // Unsetting gives Spark's default, not the value that the server was started with.
      client.set(
          Workloads.SETTINGS.entrySet().stream()
              .filter(usual -> settings.containsKey(usual.getKey()))
              .collect(toMap(Map.Entry::getKey, Map.Entry::getValue)));
      client.set(wanted);
      settings = wanted;
    }
  }

  @Override
  public Stats stats() {
    return kindling ? Stats.of(run(Query.collect("SELECT * FROM kindling_stats()"))) : Stats.NONE;
  }

  /** The session's newest query, on a server with Kindling. Reading its counters is not one. */
  public Operators lastQuery() {
    return Operators.of(run(Operators.RECENT).rows().getFirst());
  }

  /** Whether that is why a query failed. A server that dies of it tells the client nothing. */
  public boolean ranOutOfHeap(RuntimeException failure) {
    return (failure + server.log().get()).contains(OutOfMemoryError.class.getSimpleName());
  }

  /** How long ago its process started. */
  public Duration age() {
    return Duration.between(server.process().info().startInstant().orElseThrow(), Instant.now());
  }

  /** Janino's classes and Kindling's. */
  public long classesMade() {
    return stats().get("classes_emitted") + janinoClasses();
  }

  /** How many classes Janino has compiled in the server. */
  public long janinoClasses() {
    return JaninoCounter.read(server.process());
  }

  /**
   * Leaves the server alone until no kernel waits for the JIT, and says how long that took at most.
   */
  public Duration awaitWarm() {
    return awaitWarm(WARM_POLL);
  }

  /** The same, asking a server that stays busy only this often. */
  public Duration awaitWarm(Duration poll) {
    Instant start = Instant.now();
    while (Instant.now().isBefore(start.plus(WARM_LIMIT))) {
      boolean idle = awaitIdle(WARM_PAUSE, poll);
      Instant asked = Instant.now();
      if (stats().get("warming") == 0) {
        // A busy server may have finished only while it answered, which a new one is slow to do.
        return Duration.between(start, idle ? asked : Instant.now());
      }
    }
    throw new IllegalStateException(
        name + " was still warming after " + WARM_LIMIT.toSeconds() + " s");
  }

  @Override
  public void settle(Duration patience) {
    if (stats().get("warming") > 0) {
      awaitWarm();
    }
    awaitIdle(patience);
  }

  /** Returns when the server uses no CPU, or when patience runs out. It asks the server nothing. */
  public void awaitIdle(Duration patience) {
    awaitIdle(IDLE_WINDOW, patience);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      client.close();
      server.stop().run();
    }
  }

  int port() {
    return server.port();
  }

  boolean isAlive() {
    return server.process().isAlive();
  }

  /** Drops the cached tables, and goes on in a new session. */
  void reset() {
    client.run(Plans.statement("CLEAR CACHE"));
    client.close();
    client = new ConnectClient(server.port());
    cached.clear();
    views.clear();
    settings = Map.of();
  }

  private boolean awaitIdle(Duration window, Duration patience) {
    Instant limit = Instant.now().plus(patience);
    do {
      Duration before = cpuTime();
      LockSupport.parkNanos(window.toNanos());
      if (cpuTime().minus(before).compareTo(TICK.plus(window.dividedBy(50))) <= 0) {
        return true;
      }
    } while (Instant.now().isBefore(limit));
    return false;
  }

  private Duration cpuTime() {
    return server.process().info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
