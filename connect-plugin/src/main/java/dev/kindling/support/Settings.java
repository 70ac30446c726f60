package dev.kindling.support;

import dev.kindling.kernels.Tier;
import java.util.List;
import java.util.Locale;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Kindling's settings. Registered with Spark, so that it refuses a bad value when it is set. */
public final class Settings {
  public static final String MODE = "spark.kindling.mode";
  public static final String TIER = "spark.kindling.tier";

  /** Per server: the folder for remembered shapes. Without it, none are kept. */
  public static final String SHAPES_DIR = "spark.kindling.shapes.dir";

  private static final String AUTO = "auto";
  private static final ConfigEntry<String> MODE_ENTRY =
      choice(MODE, "Whether Kindling takes part in a query.", List.of(AUTO, "off", "require"));
  private static final ConfigEntry<String> TIER_ENTRY =
      choice(TIER, "Pins a tier, warm or not.", List.of(AUTO, "spark", "primitives", "fused"));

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

  /** Throws, naming the valid values, unless {@code value} is one for the setting. */
  public static void check(String key, String value) {
    (key.equals(MODE) ? MODE_ENTRY : TIER_ENTRY).valueConverter().apply(value);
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
