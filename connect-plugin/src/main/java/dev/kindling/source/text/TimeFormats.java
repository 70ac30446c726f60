package dev.kindling.source.text;

import dev.kindling.spark.Scala;
import java.time.ZoneId;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A scan's patterns for dates and timestamps, each null if it has none, and the zone of a time that
 * names none.
 *
 * @param legacy whether the session asks for the parsers of Spark 2
 */
record TimeFormats(
    @Nullable String date,
    @Nullable String timestamp,
    @Nullable String timestampNtz,
    ZoneId zone,
    boolean legacy) {
  static TimeFormats of(
      Option<String> date, Option<String> timestamp, Option<String> timestampNtz, ZoneId zone) {
    return new TimeFormats(
        Scala.orNull(date),
        Scala.orNull(timestamp),
        Scala.orNull(timestampNtz),
        zone,
        SQLConf.get().legacyTimeParserPolicy().toString().equals("LEGACY"));
  }
}
