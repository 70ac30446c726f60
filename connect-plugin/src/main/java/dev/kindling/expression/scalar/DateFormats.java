package dev.kindling.expression.scalar;

import dev.kindling.kernels.text.DatePattern;
import dev.kindling.kernels.text.Parse;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.DateFormatClass;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FromUnixTime;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MonthsBetween;
import org.apache.spark.sql.catalyst.expressions.ToTimestamp;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Between strings and dates or timestamps: casts, and functions of a {@link DatePattern}. */
@SuppressWarnings("BadInstanceof") // A pattern names a result that is not null.
final class DateFormats {
  private static final long SECOND = 1_000_000;
  private static final long DAY = 86_400 * SECOND;
  private static final DatePattern DATE = Objects.requireNonNull(DatePattern.of("yyyy-MM-dd"));
  private static final DatePattern TIMESTAMP =
      Objects.requireNonNull(DatePattern.of("yyyy-MM-dd HH:mm:ss.SSSSSS"));

  /** A little past the year 9999, and far from an overflow. */
  private static final long MAX_DAYS = 3_000_000;

  private DateFormats() {}

  static @Nullable FastPath of(Expression expression) {
    return switch (expression) {
      case Cast e when e.child().dataType() instanceof StringType -> parse(e);
      case Cast e when StringCasts.isPlainString(e.dataType()) && !isLegacy() -> format(e);
      case DateFormatClass e when pattern(e.right()) instanceof DatePattern pattern ->
          format(e.left(), 1, e.zoneId(), pattern);
      case FromUnixTime e when pattern(e.format()) instanceof DatePattern pattern ->
          format(e.sec(), SECOND, e.zoneId(), pattern);
      case ToTimestamp e
          when e.left().dataType() instanceof StringType
              && pattern(e.right()) instanceof DatePattern pattern
              && pattern.parses() -> {
        ZoneId zone = e.forTimestampNTZ() ? ZoneOffset.UTC : e.zoneId().normalized();
        long unit = e.downScaleFactor();
        yield FastPath.ofBytes(
            e.left(),
            400,
            (data, from, to, out) -> {
              long local = pattern.parse(data, from, to);
              return local != Parse.UNUSUAL && Results.number(out, instant(local, zone) / unit);
            });
      }
      case MonthsBetween e
          when e.roundOff() instanceof Literal literal
              && literal.value() instanceof Boolean rounds -> {
        ZoneId zone = e.zoneId().normalized();
        yield FastPath.ofPair(
            e.date1(),
            e.date2(),
            (x, y) -> Double.doubleToRawLongBits(DateTimeUtils.monthsBetween(x, y, rounds, zone)));
      }
      default -> null;
    };
  }

  /** The legacy formatters have another calendar, and other rules. */
  private static boolean isLegacy() {
    return SQLConf.get().legacyTimeParserPolicy().toString().equals("LEGACY");
  }

  private static @Nullable DatePattern pattern(Expression argument) {
    return Constants.text(argument) instanceof UTF8String text && text.numBytes() > 0 && !isLegacy()
        ? DatePattern.of(text.toString())
        : null;
  }

  private static @Nullable FastPath parse(Cast cast) {
    if (cast.dataType() instanceof DateType) {
      return FastPath.ofBytes(
          cast.child(),
          40,
          (data, from, to, out) -> {
            long local = local(data, from, to);
            return local != Parse.UNUSUAL && Results.number(out, Math.floorDiv(local, DAY));
          });
    }
    ZoneId zone = zone(cast, cast.dataType());
    return zone == null
        ? null
        : FastPath.ofBytes(
            cast.child(),
            120,
            (data, from, to, out) -> {
              long local = local(data, from, to);
              return local != Parse.UNUSUAL && Results.number(out, instant(local, zone));
            });
  }

  /** A date, or a date and a time. */
  private static long local(byte[] data, int from, int to) {
    long days = Parse.date(data, from, to);
    return days == Parse.UNUSUAL ? Parse.localMicros(data, from, to) : days * DAY;
  }

  private static @Nullable FastPath format(Cast cast) {
    if (cast.child().dataType() instanceof DateType) {
      return format(cast.child(), DAY, ZoneOffset.UTC, DATE);
    }
    ZoneId zone = zone(cast, cast.child().dataType());
    byte[] text = new byte[TIMESTAMP.length()];
    return zone == null
        ? null
        : FastPath.ofLong(
            cast.child(),
            200,
            (value, out) -> {
              long local = local(value, 1, zone);
              if (!DatePattern.covers(local)) {
                return false;
              }
              TIMESTAMP.format(local, text, 0);
              // The fraction loses its trailing zeros, and its point too if nothing is left.
              int end = text.length;
              while (text[end - 1] == '0') {
                end--;
              }
              return Results.range(out, text, 0, text[end - 1] == '.' ? end - 1 : end);
            });
  }

  /** The argument counts units of so many microseconds since 1970. */
  private static FastPath format(Expression time, long unit, ZoneId zoneId, DatePattern pattern) {
    ZoneId zone = zoneId.normalized();
    return FastPath.ofLong(
        time,
        150,
        (value, out) -> {
          long local = local(value, unit, zone);
          if (!DatePattern.covers(local)) {
            return false;
          }
          int at = out.appendRoom(pattern.length());
          pattern.format(local, out.data(), at);
          return true;
        });
  }

  /** Null unless the type is a timestamp. */
  private static @Nullable ZoneId zone(Cast cast, DataType type) {
    return type instanceof TimestampNTZType
        ? ZoneOffset.UTC
        : type instanceof TimestampType ? cast.zoneId().normalized() : null;
  }

  /** {@link Parse#UNUSUAL}, which no pattern covers, for an instant that is far out of range. */
  private static long local(long instant, long unit, ZoneId zone) {
    if (Math.abs((double) instant * (double) unit) > (double) (MAX_DAYS * DAY)) {
      return Parse.UNUSUAL;
    }
    long micros = instant * unit;
    ZoneOffset offset =
        zone instanceof ZoneOffset fixed
            ? fixed
            : zone.getRules().getOffset(Instant.ofEpochSecond(Math.floorDiv(micros, SECOND)));
    return micros + offset.getTotalSeconds() * SECOND;
  }

  private static long instant(long local, ZoneId zone) {
    if (zone instanceof ZoneOffset fixed) {
      return local - fixed.getTotalSeconds() * SECOND;
    }
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(Math.floorDiv(local, SECOND), 0, ZoneOffset.UTC);
    return time.atZone(zone).toEpochSecond() * SECOND + Math.floorMod(local, SECOND);
  }
}
