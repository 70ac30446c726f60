package dev.kindling.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The conformance table {@code edge}, made once for all tests in the JVM. */
public final class Edge {
  private static final String FILES =
      LocalSpark.SCRATCH.resolve("edge").toAbsolutePath().toString();
  private static final String CACHED = "global_temp.cached_edge";
  private static final SparkSession STOCK = LocalSpark.stock();

  static {
    STOCK.sql(resource("edge.sql")).write().mode("overwrite").parquet(FILES);
    // A copy: a cached plan over the same files would answer for the oracle too.
    STOCK.read().parquet(FILES).write().mode("overwrite").parquet(FILES + "-copy");
    STOCK.read().parquet(FILES + "-copy").createOrReplaceGlobalTempView("cached_edge");
  }

  /** Where a session's {@code edge} comes from. */
  public enum Source {
    PARQUET,
    CACHE
  }

  private static final StructType SCHEMA = STOCK.table(CACHED).schema();

  private Edge() {}

  /** A new session with the settings and the table. */
  public static SparkSession session(Source source, String... settings) {
    // All sessions share one cache, and the cache's own tests clear it.
    if (source == Source.CACHE && !STOCK.catalog().isCached(CACHED)) {
      STOCK.sql("CACHE TABLE " + CACHED).collectAsList();
    }
    SparkSession session = LocalSpark.session(settings);
    (source == Source.CACHE ? session.table(CACHED) : session.read().schema(SCHEMA).parquet(FILES))
        .createOrReplaceTempView("edge");
    return session;
  }

  /** The oracle: Spark's own plans, with no cache. */
  public static SparkSession stock(String... settings) {
    SparkSession session = session(Source.PARQUET, settings);
    session.conf().set("spark.kindling.mode", "off");
    return session;
  }

  public static String resource(String name) {
    try (InputStream in = Edge.class.getResourceAsStream("/conformance/" + name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
