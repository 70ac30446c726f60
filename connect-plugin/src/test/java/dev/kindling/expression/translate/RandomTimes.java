package dev.kindling.expression.translate;

import static org.apache.spark.sql.types.DataTypes.*;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.random.RandomGenerator;
import org.apache.spark.sql.catalyst.expressions.Add$;
import org.apache.spark.sql.catalyst.expressions.DivideDTInterval;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalHours;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalSeconds;
import org.apache.spark.sql.catalyst.expressions.FromUTCTimestamp;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.Minute;
import org.apache.spark.sql.catalyst.expressions.MultiplyDTInterval;
import org.apache.spark.sql.catalyst.expressions.Second;
import org.apache.spark.sql.catalyst.expressions.SecondWithFraction;
import org.apache.spark.sql.catalyst.expressions.SubtractDates;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.catalyst.expressions.TimestampAdd;
import org.apache.spark.sql.catalyst.expressions.TimestampAddInterval;
import org.apache.spark.sql.catalyst.expressions.TimestampAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.TimestampDiff;
import org.apache.spark.sql.catalyst.expressions.ToUTCTimestamp;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnixDate;
import org.apache.spark.sql.catalyst.expressions.UnixMillis;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import scala.Option;

/** Random trees of timestamps and day-time intervals in one zone, and times near its changes. */
final class RandomTimes {
  static final DataType MICROS = createDayTimeIntervalType();

  /** Among them gaps at midnight, of half an hour and of a whole day, and offsets with seconds. */
  private static final List<String> ZONES =
      List.of(
          "UTC",
          "-03:30",
          "America/Los_Angeles",
          "America/Sao_Paulo",
          "Australia/Lord_Howe",
          "Pacific/Apia",
          "Africa/Monrovia",
          "Europe/Dublin");

  private static final List<String> UNITS =
      List.of(
          "MICROSECOND",
          "MILLISECOND",
          "SECOND",
          "MINUTE",
          "HOUR",
          "DAY",
          "WEEK",
          "MONTH",
          "QUARTER",
          "YEAR");

  private final RandomExpressions all;
  private final RandomGenerator random;
  private final Option<String> zone;

  RandomTimes(RandomExpressions all, RandomGenerator random) {
    this.all = all;
    this.random = random;
    zone = Option.apply(all.pick(ZONES));
  }

  Option<String> zone() {
    return zone;
  }

  long timestamp() {
    long second =
        random.nextInt(5) == 0
            ? random.nextLong(-70_000_000_000L, 260_000_000_000L)
            : random.nextLong(-3_000_000_000L, 2_000_000_000L);
    ZoneOffsetTransition change =
        ZoneId.of(zone.get()).getRules().nextTransition(Instant.ofEpochSecond(second));
    if (change != null && random.nextInt(4) != 0) {
      long local = random.nextBoolean() ? change.getOffsetBefore().getTotalSeconds() : 0;
      second =
          change.toEpochSecond()
              + local
              + random.nextInt(-4, 5) * 1800L
              + random.nextInt(-1, 2) * 86_400L;
    }
    return second * 1_000_000 + all.pick(List.of(0, -1, random.nextInt(1_000_000_000)));
  }

  long interval() {
    return random.nextInt(-50, 51) * all.pick(List.of(1L, 1_800_000_000L, 86_400_000_000L));
  }

  Expression timestamp(DataType type, int depth) {
    Expression x = all.of(type, depth);
    boolean zoned = type.equals(TimestampType);
    return switch (random.nextInt(9)) {
      case 0 -> new TimestampAddInterval(x, all.of(MICROS, depth), zone);
      case 1 -> new TimestampAddYMInterval(x, all.of(RandomExpressions.MONTHS, depth), zone);
      case 2 -> new TimestampAdd(all.pick(UNITS), all.of(LongType, depth), x, zone);
      case 3 -> all.cast(all.of(DateType, depth), type);
      case 4 -> all.cast(all.of(zoned ? TimestampNTZType : TimestampType, depth), type);
      case 5 -> zoned ? new FromUTCTimestamp(x, all.text(zone.get())) : x;
      case 6 -> zoned ? new ToUTCTimestamp(x, all.text(zone.get())) : x;
      default -> zoned ? new TruncTimestamp(all.text(all.pick(UNITS)), x, zone) : x;
    };
  }

  Expression interval(int depth) {
    Expression x = all.of(MICROS, depth);
    return switch (random.nextInt(6)) {
      case 0 -> Add$.MODULE$.apply(x, all.of(MICROS, depth), all.ansiOrLegacy());
      case 1 -> new MultiplyDTInterval(x, all.of(IntegerType, depth));
      case 2 -> new DivideDTInterval(x, all.of(LongType, depth));
      case 3 ->
          all.cast(
              new SubtractDates(all.of(DateType, depth), all.of(DateType, depth), false), MICROS);
      case 4 ->
          all.cast(
              all.cast(x, createDayTimeIntervalType((byte) 0, (byte) random.nextInt(3))), MICROS);
      default ->
          new SubtractTimestamps(
              all.of(TimestampType, depth), all.of(TimestampType, depth), false, zone);
    };
  }

  /** A number of any type. */
  Expression field(int depth) {
    Expression x = all.of(TimestampType, depth);
    return switch (random.nextInt(12)) {
      case 0 -> new Hour(x, zone);
      case 1 -> new Minute(x, zone);
      case 2 -> new Second(all.of(TimestampNTZType, depth), zone);
      case 3 -> new SecondWithFraction(x, zone);
      case 4 -> new UnixMillis(x);
      case 5 ->
          new TimestampDiff(all.pick(UNITS.subList(0, 7)), x, all.of(TimestampType, depth), zone);
      case 6 -> new ExtractANSIIntervalHours(all.of(MICROS, depth));
      case 7 -> new ExtractANSIIntervalSeconds(all.of(MICROS, depth));
      case 8 -> all.cast(all.of(MICROS, depth), IntegerType);
      case 9 -> all.cast(x, IntegerType);
      default -> new UnixDate(all.cast(x, DateType));
    };
  }
}
