package dev.kindling;

import dev.kindling.cache.CacheSerializer;
import dev.kindling.connect.ConnectSetup;
import dev.kindling.plan.Explanation;
import dev.kindling.support.Settings;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;

/** Adds Kindling's classes to Spark's settings before the first session reads them. */
final class Driver implements DriverPlugin {
  @Override
  public Map<String, String> init(SparkContext spark, PluginContext context) {
    SparkConf conf = spark.conf();
    for (String key : List.of(Settings.MODE, Settings.TIER)) {
      Settings.check(key, conf.get(key, "auto"));
    }
    append(conf, "spark.sql.extensions", KindlingExtensions.class.getName());
    append(conf, "spark.sql.extendedExplainProviders", Explanation.class.getName());
    // The cache writes the words of Spark's rows itself, in this byte order only.
    if (ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)) {
      conf.setIfMissing("spark.sql.cache.serializer", CacheSerializer.class.getName());
    }
    ConnectSetup.register(conf);
    return Map.of();
  }

  /** Adds a class to a list setting, after the user's own. */
  private static void append(SparkConf conf, String key, String className) {
    String present = conf.get(key, "");
    if (Arrays.stream(present.split(",")).map(String::strip).noneMatch(className::equals)) {
      conf.set(key, present.isBlank() ? className : present + "," + className);
    }
  }
}
