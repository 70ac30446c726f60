package dev.kindling.support;

import dev.kindling.kernels.Tier;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SQLConf$;
import org.jspecify.annotations.Nullable;

/** Kindling's settings. Registered with Spark, so that it refuses a bad value when it is set. */
public final class Settings {
  public static final String MODE = "spark.kindling.mode";
  public static final String TIER = "spark.kindling.tier";
  public static final String SHAPES_DIR = "spark.kindling.shapes.dir";

  private static final String PREFIX = "spark.kindling.";
  private static final String AUTO = "auto";
  private static final ConfigEntry<String> MODE_ENTRY =
      choice(
          MODE,
          "`auto`: kernels run where they gain. `off`: Spark's own plans and code, though cached tables keep Kindling's format. `require`: a query fails, naming the reasons, if a projection, a filter or a scan-side aggregate is declined.",
          List.of(AUTO, "off", "require"));
  private static final ConfigEntry<String> TIER_ENTRY =
      choice(
          TIER,
          "`auto`: each block takes the best warm tier. `spark`, `primitives` or `fused` pins a tier, warm or not, for tests and benchmarks.",
          List.of(AUTO, "spark", "primitives", "fused"));

  static {
    SQLConf.buildStaticConf(SHAPES_DIR)
        .doc(
            "The folder, on each executor, in which hot shapes are remembered across restarts. Unset, none are; `./kindling serve` sets it.")
        .stringConf()
        .createWithDefault("");
  }

  private Settings() {}

  /** The mode of the query that this thread works for: its own, or else the session's. */
  public static Mode mode(SQLConf conf) {
    Mode own = QueryMode.current();
    return own != null ? own : Mode.valueOf(conf.getConf(MODE_ENTRY).toUpperCase(Locale.ROOT));
  }

  /** The pinned tier, or null when each block takes the best warm one. */
  public static @Nullable Tier pinnedTier(SQLConf conf) {
    String tier = conf.getConf(TIER_ENTRY);
    return tier.equals(AUTO) ? null : Tier.valueOf(tier.toUpperCase(Locale.ROOT));
  }

  /** Every setting, by key. The docs' table is made from these. */
  public static List<ConfigEntry<?>> all() {
    return SQLConf$.MODULE$.getConfigEntries().stream()
        .filter(entry -> entry.key().startsWith(PREFIX))
        .sorted(Comparator.comparing(entry -> entry.key()))
        .toList();
  }

  /** Throws, naming the valid values, if a setting has another. */
  public static void check(SparkConf conf) {
    for (ConfigEntry<?> entry : all()) {
      if (conf.contains(entry.key())) {
        var _ = entry.valueConverter().apply(conf.get(entry.key()));
      }
    }
  }

  /** A warning, if some keys look like Kindling's and are not. */
  public static Optional<String> unknownKeys(SparkConf conf) {
    List<String> known = all().stream().map(entry -> entry.key()).toList();
    List<String> unknown =
        Stream.of(conf.getAllWithPrefix(PREFIX))
            .map(setting -> PREFIX + setting._1())
            .filter(key -> !known.contains(key))
            .toList();
    return unknown.isEmpty()
        ? Optional.empty()
        : Optional.of("Kindling ignores " + unknown + ": its settings are " + known);
  }

  private static ConfigEntry<String> choice(String key, String doc, List<String> values) {
    return SQLConf.buildConf(key)
        .doc(doc)
        .stringConf()
        .transform(value -> value.strip().toLowerCase(Locale.ROOT))
        .checkValues(Scala.seq(values).toSet())
        .createWithDefault(AUTO);
  }
}
