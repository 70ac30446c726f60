package dev.kindling.spark;

import dev.kindling.kernels.Tier;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SQLConf$;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Kindling's settings. Registered with Spark, so that it refuses a bad value when it is set. */
public final class Settings {
  public static final String MODE = "spark.kindling.mode";
  public static final String TIER = "spark.kindling.tier";
  public static final String ONE_JOB_MAX_ROWS = "spark.kindling.oneJob.maxRows";
  public static final String SHAPES_DIR = "spark.kindling.shapes.dir";

  public static final String WARM_UP_QUERIES = "spark.kindling.warmUp.queries";

  private static final String PREFIX = "spark.kindling.";
  private static final String AUTO = "auto";
  private static final ConfigEntry<String> MODE_ENTRY =
      choice(
          MODE,
          "`auto`: kernels run where they gain. `off`: Spark's own plans and code, though cached"
              + " tables keep Kindling's format. `require`: a query fails, naming the reasons, if a"
              + " projection, a filter or a scan-side aggregate is declined.",
          List.of(AUTO, "off", "require"));
  private static final ConfigEntry<String> TIER_ENTRY =
      choice(
          TIER,
          "`auto`: each block takes the best warm tier. `spark`, `primitives` or `fused` pins a"
              + " tier, warm or not, for tests and benchmarks.",
          List.of(AUTO, "spark", "primitives", "fused"));

  private static final ConfigEntry<Object> WARM_UP_QUERIES_ENTRY =
      SQLConf.buildStaticConf(WARM_UP_QUERIES)
          .doc(
              "How many made-up queries a new driver plans while it is idle, to"
                  + " [warm Spark's own code](tune.md#a-new-server). 0 turns that off.")
          .intConf()
          .checkValue(queries -> (Integer) queries >= 0, "It must be 0 or more.")
          .createWithDefault(400);

  private static final ConfigEntry<Object> ONE_JOB_MAX_ROWS_ENTRY =
      SQLConf.buildConf(ONE_JOB_MAX_ROWS)
          .doc(
              "A query whose tables have at most this many rows in all runs as"
                  + " [one job](tune.md#small-queries), with no shuffle. With 0, every query keeps"
                  + " its stages.")
          .intConf()
          .checkValue(rows -> (Integer) rows >= 0, "It must be 0 or more.")
          .createWithDefault(500_000);

  static {
    SQLConf.buildStaticConf(SHAPES_DIR)
        .doc(
            "The folder, on each executor, in which hot shapes are remembered across restarts."
                + " Unset, none are; `./kindling serve` sets it.")
        .stringConf()
        .createWithDefault("");
  }

  private static final List<String> KEYS = all().stream().map(entry -> entry.key()).toList();

  /** Two edits cover a swapped pair of letters, and are fewer than part any two settings. */
  private static final int MOST_TYPOS = 2;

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

  public static int warmUpQueries(SparkConf conf) {
    return (Integer) conf.get(WARM_UP_QUERIES_ENTRY);
  }

  public static int oneJobMaxRows(SQLConf conf) {
    return (Integer) conf.getConf(ONE_JOB_MAX_ROWS_ENTRY);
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

  /** A warning, if some of the server's keys look like Kindling's and are not. */
  public static Optional<String> unknownKeys(SparkConf conf) {
    return unknownAmong(Stream.of(conf.getAll()).map(setting -> setting._1()));
  }

  /** A warning, if some of the session's keys look like Kindling's and are not. */
  public static Optional<String> unknownKeys(SQLConf conf) {
    Map<String, String> settings = conf.settings();
    synchronized (settings) { // A synchronized map, which another query may be changing.
      // Each query comes here several times, and next to none has such a key.
      for (String key : settings.keySet()) {
        if (isUnknown(key)) {
          return unknownAmong(settings.keySet().stream());
        }
      }
      return Optional.empty();
    }
  }

  private static boolean isUnknown(String key) {
    return key.regionMatches(true, 0, PREFIX, 0, PREFIX.length()) && !KEYS.contains(key);
  }

  private static Optional<String> unknownAmong(Stream<String> keys) {
    return keys.filter(Settings::isUnknown)
        .sorted()
        .map(key -> "%s is not a setting, and is ignored. %s".formatted(key, advice(key)))
        .reduce((first, second) -> first + " " + second);
  }

  private static String advice(String key) {
    String name = key.toLowerCase(Locale.ROOT);
    if (name.matches(".*\\.(en|dis)abled?")) {
      return "To turn the plugin on or off, set %s to auto or off.".formatted(MODE);
    }
    return KEYS.stream()
        .filter(
            known ->
                UTF8String.fromString(known).levenshteinDistance(UTF8String.fromString(name))
                    <= MOST_TYPOS)
        .findFirst()
        .map(known -> "Did you mean " + known + "?")
        .orElse("The settings are " + String.join(", ", KEYS) + ".");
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
