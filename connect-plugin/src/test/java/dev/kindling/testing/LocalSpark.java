package dev.kindling.testing;

import java.nio.file.Path;
import org.apache.spark.sql.classic.SparkSession;

/** One local Spark with the plugin, shared by all tests in the JVM. */
public final class LocalSpark {
  /** This JVM's own folder: Maven runs the tests in several at once. */
  static final Path SCRATCH = Path.of("target/fork-" + Integer.getInteger("kindling.fork", 1));

  private static final SparkSession ROOT =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.plugins", "dev.kindling.KindlingPlugin")
          // These tests run without C2, where the default is off.
          .config("spark.kindling.mode", "auto")
          // Their tables are tiny, and are meant to go through shuffles and adaptive execution.
          .config("spark.kindling.oneJob.maxRows", "0")
          .config("spark.ui.enabled", "false")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.sql.shuffle.partitions", "2")
          .config("spark.sql.session.timeZone", "UTC")
          .config("spark.sql.timeType.enabled", "true")
          .config("spark.sql.warehouse.dir", SCRATCH.resolve("warehouse").toUri().toString())
          .getOrCreate();

  private LocalSpark() {}

  /** A new session with these settings, each {@code key=value}. It is the thread's active one. */
  public static SparkSession session(String... settings) {
    SparkSession session = ROOT.newSession();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      session.conf().set(parts[0], parts[1]);
    }
    SparkSession.setActiveSession(session);
    return session;
  }

  /**
   * A new session on Spark's own plans and code: the oracle, as long as it reads no cached table.
   */
  public static SparkSession stock(String... settings) {
    SparkSession session = session(settings);
    session.conf().set("spark.kindling.mode", "off");
    return session;
  }
}
