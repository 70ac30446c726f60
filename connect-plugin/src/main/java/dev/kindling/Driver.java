package dev.kindling;

import dev.kindling.cache.CacheSerializer;
import dev.kindling.connect.ConnectSetup;
import dev.kindling.kernels.Obstacle;
import dev.kindling.spark.ClassList;
import dev.kindling.spark.Differences;
import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import dev.kindling.status.Cluster;
import dev.kindling.status.Gauges;
import dev.kindling.status.QueryLog;
import dev.kindling.status.Version;
import dev.kindling.ui.KindlingTab;
import dev.kindling.warmup.QueryWarmer;
import dev.kindling.warmup.SpareCores;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.package$;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.ui.SparkUI;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds Kindling's classes to Spark's settings before the first session reads them. */
final class Driver implements DriverPlugin {
  /** The key by which executors know that the driver uses Kindling. */
  static final String INSTALLED = "installed";

  private static final String EXPLAIN_PROVIDERS = "spark.sql.extendedExplainProviders";

  private static final Logger LOG = LoggerFactory.getLogger(Driver.class);

  private @Nullable QueryWarmer warmer;

  @Override
  public Map<String, String> init(SparkContext spark, PluginContext context) {
    SparkConf conf = spark.conf();
    Settings.check(conf);
    Settings.unknownKeys(conf).ifPresent(LOG::warn);
    new ClassList(conf, "spark.sql.extensions").append(KindlingExtensions.class.getName());
    new ClassList(conf, EXPLAIN_PROVIDERS).append(Explanation.class.getName());
    // The cache writes the words of Spark's rows itself, in this byte order only.
    if (settleMode(conf)
        && ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)
        && !Differences.hasNanosecondTypes(conf)) {
      conf.setIfMissing("spark.sql.cache.serializer", CacheSerializer.class.getName());
    }
    ConnectSetup.register(conf);

    Cluster cluster = Cluster.start(spark);
    Gauges.register(context.metricRegistry(), cluster::stats);
    QueryLog log = QueryLog.start(spark);
    SparkUI ui = Scala.orNull(spark.ui());
    if (ui != null) {
      KindlingTab.attach(log, ui, cluster);
    }
    warmer = startWarmer(spark);
    return Map.of(INSTALLED, "true");
  }

  /** Spark calls this once it has started. */
  @Override
  public void registerMetrics(String application, PluginContext context) {
    LOG.info(
        "Kindling {} is installed, on Spark {}.", Version.text(), package$.MODULE$.SPARK_VERSION());
  }

  @Override
  public void shutdown() {
    if (warmer != null) {
      warmer.stop();
    }
  }

  /** Null where the server is to run unchanged, or no kernel can warm. */
  private static @Nullable QueryWarmer startWarmer(SparkContext spark) {
    int queries = Settings.warmUpQueries(spark.conf());
    if (queries == 0
        || Obstacle.find().isPresent()
        || spark.conf().get(Settings.MODE, "").strip().equalsIgnoreCase("off")) {
      return null;
    }
    SparkSessionExtensions extensions = new SparkSessionExtensions();
    var _ = new KindlingExtensions().apply(extensions);
    return QueryWarmer.start(
        spark,
        extensions,
        Map.of(EXPLAIN_PROVIDERS, Explanation.class.getName()),
        new SpareCores(),
        queries);
  }

  /** An executor says how to reach it, or in a string why it cannot run Kindling. */
  @Override
  public @Nullable Object receive(Object message) {
    if (message instanceof String error) {
      LOG.error(error);
    } else {
      Cluster.current().admit(message);
    }
    return null;
  }

  /**
   * Operators whose kernels never warm are slower than Spark's own, so where none can, the default
   * mode is {@code off}. A mode that the user has set holds: the executors may be better off.
   *
   * @return false if this turned Kindling off
   */
  private static boolean settleMode(SparkConf conf) {
    Optional<Obstacle> obstacle = Obstacle.find();
    if (obstacle.isEmpty()) {
      return true;
    }
    if (conf.contains(Settings.MODE)) {
      LOG.warn("Kindling warms no kernels in the driver, because {}.", obstacle.get());
      return true;
    }
    conf.set(Settings.MODE, "off");
    LOG.warn("Kindling is off, because {}. Spark runs unchanged.", obstacle.get());
    return false;
  }
}
