package dev.kindling.bench.engines;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** Something that answers SQL, and is timed doing so. */
public sealed interface Engine extends AutoCloseable permits SparkEngine, PySpark, DuckDb {
  /** Its name in results, such as {@code stock}. */
  String name();

  /** Runs a query to its last row. A query that discards or writes its rows has an empty answer. */
  Answer run(Query query);

  /** The same, timed from sending the query to having decoded its last row. */
  default Timed time(Query query) {
    long start = System.nanoTime();
    Answer answer = run(query);
    return new Timed(answer, (System.nanoTime() - start) / 1e6);
  }

  /** Keeps a query's rows in the engine's own cache, unless it has a table of that name. */
  void cache(String table, String select);

  /** Makes a view read the Parquet files in a folder. */
  void view(String view, Path parquet);

  /** Replaces the session settings of the last call. */
  void use(Map<String, String> settings);

  /** Kindling's counters; none for another engine. */
  Stats stats();

  /** Waits for background work, such as the JIT's, so that it takes no CPU from the next turn. */
  void settle(Duration patience);

  @Override
  void close();
}
