package dev.kindling.warmup;

import dev.kindling.kernels.Engine;
import dev.kindling.kernels.WarmUpThread;
import dev.kindling.kernels.Warnings;
import dev.kindling.spark.Scala;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Runs {@link SampleQueries} in the driver's idle time, once the kernels are warm. On a young
 * server most of a small query's time is Spark's own code, still interpreted.
 */
public final class QueryWarmer {
  private static final Duration POLL = Duration.ofMillis(50);

  private static volatile @Nullable QueryWarmer current;

  private final SparkContext spark;
  private final SparkSessionExtensions extensions;
  private final Map<String, String> settings;
  private final BooleanSupplier hasRoom;
  private final Thread thread = new WarmUpThread(this::work);
  private final AtomicInteger remaining;
  private volatile boolean stopped;

  private QueryWarmer(
      SparkContext spark,
      SparkSessionExtensions extensions,
      Map<String, String> settings,
      BooleanSupplier hasRoom,
      int queries) {
    this.spark = spark;
    this.hasRoom = hasRoom;
    this.extensions = extensions;
    this.settings = settings;
    this.remaining = new AtomicInteger(queries);
  }

  /**
   * Starts it in the background.
   *
   * @param extensions Kindling's alone: the user's own rules may audit or authorise each query
   * @param settings what the queries' session has in place of the server's
   * @param hasRoom see {@link SpareCores}
   */
  public static QueryWarmer start(
      SparkContext spark,
      SparkSessionExtensions extensions,
      Map<String, String> settings,
      BooleanSupplier hasRoom,
      int queries) {
    QueryWarmer warmer = new QueryWarmer(spark, extensions, settings, hasRoom, queries);
    current = warmer;
    warmer.thread.start();
    return warmer;
  }

  /** How many queries this JVM has still to run. */
  public static long queriesLeft() {
    QueryWarmer warmer = current;
    return warmer == null ? 0 : warmer.remaining.get();
  }

  /** Its thread ends after the step that it is in. */
  public void stop() {
    stopped = true;
  }

  private void work() {
    try {
      SparkSession session = newSession();
      SparkSession.setActiveSession(session);
      try (var _ = new MutedLog();
          var _ = new SampleTables(session, this::awaitIdle)) {
        SampleQueries queries = new SampleQueries();
        DryRun dryRun = new DryRun(session, this::awaitIdle);
        for (; remaining.get() > 0; remaining.decrementAndGet()) {
          dryRun.of(queries.next());
        }
      }
    } catch (Throwable e) { // Spark ends the JVM when some threads die.
      if (!stopped && !spark.isStopped()) {
        Warnings.once("Kindling stops warming the way of a query; real queries will warm it", e);
      }
    } finally {
      remaining.set(0);
    }
  }

  /**
   * It waits for the application's first session, since that fixes the static settings for all. Of
   * what sessions share, the queries use only the list of cached plans.
   */
  private SparkSession newSession() {
    SparkSession first = null;
    while (first == null) {
      LockSupport.parkNanos(POLL.toNanos());
      awaitIdle();
      first = Scala.orNull(SparkSession.getDefaultSession());
    }
    SparkSession session =
        new SparkSession(
            spark,
            Option.apply(first.sharedState()),
            Option.empty(),
            extensions,
            Scala.map(Map.of()),
            Scala.map(Map.of()));
    SQLConf conf = session.sessionState().conf();
    // The server's settings may name catalogs, which would connect to something when first used.
    // Static ones stay: Spark sizes its thread pools and code cache by those of their first user.
    for (String key : Scala.list(conf.getAllConfs().keys().toSeq())) {
      if (!SQLConf.isStaticConfigKey(key)) {
        conf.unsetConf(key);
      }
    }
    // Nor must this session be the one that creates the JVM's cache of file listings.
    conf.setConfString(SQLConf.HIVE_FILESOURCE_PARTITION_FILE_CACHE_SIZE().key(), "0");
    settings.forEach(conf::setConfString);
    return session;
  }

  /** On a cluster, a driver that waits for a job runs no task, so jobs count too. */
  private boolean isIdle() {
    return hasRoom.getAsBoolean()
        && Engine.shared().isIdle()
        && spark.statusTracker().getActiveJobIds().length == 0;
  }

  private void awaitIdle() {
    while (!stopped && !isIdle()) {
      LockSupport.parkNanos(POLL.toNanos());
    }
    if (stopped) {
      throw new CancellationException();
    }
  }
}
