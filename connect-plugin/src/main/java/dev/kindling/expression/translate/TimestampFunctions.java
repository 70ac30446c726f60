package dev.kindling.expression.translate;

import static dev.kindling.expression.translate.Translator.apply;
import static dev.kindling.expression.translate.Zone.DAY;
import static dev.kindling.expression.translate.Zone.HOUR;
import static dev.kindling.expression.translate.Zone.MINUTE;
import static dev.kindling.expression.translate.Zone.SECOND;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.function.OnError;
import dev.kindling.kernels.function.Rounding;
import dev.kindling.kernels.shape.Term;
import dev.kindling.spark.Differences;
import java.time.DateTimeException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FromUTCTimestamp;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MicrosToTimestamp;
import org.apache.spark.sql.catalyst.expressions.MillisToTimestamp;
import org.apache.spark.sql.catalyst.expressions.Minute;
import org.apache.spark.sql.catalyst.expressions.Second;
import org.apache.spark.sql.catalyst.expressions.SecondWithFraction;
import org.apache.spark.sql.catalyst.expressions.SecondsToTimestamp;
import org.apache.spark.sql.catalyst.expressions.SubtractDates;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.TimestampAdd;
import org.apache.spark.sql.catalyst.expressions.TimestampAddInterval;
import org.apache.spark.sql.catalyst.expressions.TimestampAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.TimestampDiff;
import org.apache.spark.sql.catalyst.expressions.ToUTCTimestamp;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnixMicros;
import org.apache.spark.sql.catalyst.expressions.UnixMillis;
import org.apache.spark.sql.catalyst.expressions.UnixSeconds;
import org.apache.spark.sql.catalyst.expressions.UnixTime;
import org.apache.spark.sql.catalyst.util.DateTimeUtils$;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.jspecify.annotations.Nullable;

/** Functions of timestamps, with and without a zone. */
final class TimestampFunctions {
  private static final DateTimeUtils$ SPARK = DateTimeUtils$.MODULE$;
  private static final long MILLISECOND = 1000;

  private static final Map<String, Long> MICROS_IN =
      Map.of(
          "MICROSECOND", 1L,
          "MILLISECOND", MILLISECOND,
          "SECOND", SECOND,
          "MINUTE", MINUTE,
          "HOUR", HOUR,
          "DAY", DAY,
          "WEEK", 7 * DAY);

  private static final Map<String, Integer> MONTHS_IN =
      Map.of("MONTH", 1, "QUARTER", 3, "YEAR", 12);

  private TimestampFunctions() {}

  static @Nullable Term translate(Expression expression, Translator in) {
    return switch (expression) {
      case Hour e -> field(local(e, e.child(), in), DAY, HOUR);
      case Minute e -> field(local(e, e.child(), in), HOUR, MINUTE);
      case Second e -> field(local(e, e.child(), in), MINUTE, SECOND);
      case SecondWithFraction e -> Zone.sinceLast(local(e, e.child(), in), MINUTE);
      case TruncTimestamp e -> trunc(e, in);
      case TimestampAddInterval e -> addInterval(e, in);
      case TimestampAddYMInterval e ->
          Zone.of(e, e.dataType()).plusMonths(in.term(e.left()), in.term(e.right()));
      case TimestampAdd e -> add(e, in);
      case SubtractTimestamps e when !e.legacyInterval() -> between(e, e.right(), e.left(), in);
      case TimestampDiff e -> Zone.count(between(e, e.left(), e.right(), in), micros(e.unit(), e));
      case SubtractDates e when !e.legacyInterval() ->
          Zone.times(in.call(Integers.SUBTRACT.raising(), e), DAY);
      case UnixSeconds e -> floor(in.term(e.child()), SECOND);
      case UnixMillis e -> floor(in.term(e.child()), MILLISECOND);
      case UnixMicros e -> in.term(e.child());
      case SecondsToTimestamp e when e.child().dataType() instanceof IntegralType ->
          Zone.times(in.term(e.child()), SECOND);
      case MillisToTimestamp e -> Zone.times(in.term(e.child()), MILLISECOND);
      case MicrosToTimestamp e -> Casts.widen(in.term(e.child()));
      case UnixTime e
          when e.right() instanceof Literal && !(e.left().dataType() instanceof StringType) -> {
        Term time = in.term(e.left());
        yield Zone.count(
            time.lane() == Lane.INT ? new Zone(e.zoneId()).startOf(time) : time, SECOND);
      }
      case FromUTCTimestamp e -> named(e).local(in.term(e.left()), OnError.RAISE);
      case ToUTCTimestamp e -> named(e).instant(in.term(e.left()));
      default -> null;
    };
  }

  /** The whole units since the last whole period, as an int. */
  static Term field(Term time, long period, long unit) {
    return apply(Integers.TO_INT.wrapping(), Zone.count(Zone.sinceLast(time, period), unit));
  }

  static Term floor(Term time, long unit) {
    return apply(Rounding.FLOOR.wrapping(), time, Term.of(unit));
  }

  private static Term local(TimeZoneAwareExpression e, Expression argument, Translator in) {
    return Zone.of(e, argument.dataType()).local(in.term(argument));
  }

  /** Spark subtracts the local times. */
  private static Term between(
      TimeZoneAwareExpression e, Expression start, Expression end, Translator in) {
    return apply(Integers.SUBTRACT.raising(), local(e, end, in), local(e, start, in));
  }

  private static Term trunc(TruncTimestamp e, Translator in) {
    int level = SPARK.parseTruncLevel(DateFunctions.name(e.format(), e));
    if (level < SPARK.MIN_LEVEL_OF_TIMESTAMP_TRUNC()) {
      return new Term.Null(Lane.LONG);
    }
    Zone zone = new Zone(e.zoneId());
    Term instant = in.term(e.timestamp());
    if (level >= SPARK.MIN_LEVEL_OF_DATE_TRUNC()) {
      Term date = DateFunctions.trunc(zone.date(instant), level);
      return Differences.truncationKeepsOffset()
          ? zone.startOfNear(instant, date)
          : zone.startOf(date);
    }
    // Spark numbers the levels from the finest.
    long unit =
        List.of(1L, MILLISECOND, SECOND, MINUTE, HOUR, DAY)
            .get(level - SPARK.MIN_LEVEL_OF_TIMESTAMP_TRUNC());
    return (unit <= SECOND ? Zone.UTC : zone).truncate(instant, unit);
  }

  private static Term addInterval(TimestampAddInterval e, Translator in) {
    Zone zone = Zone.of(e, e.dataType());
    Term start = in.term(e.left());
    if (e.right() instanceof Literal literal && literal.value() instanceof CalendarInterval step) {
      Term moved = zone.plusDays(zone.plusMonths(start, Term.of(step.months)), Term.of(step.days));
      return Zone.plus(moved, Term.of(step.microseconds));
    }
    return zone.plusInterval(start, in.term(e.right()));
  }

  private static Term add(TimestampAdd e, Translator in) {
    Zone zone = Zone.of(e, e.dataType());
    Term count = in.term(e.quantity());
    Term start = in.term(e.timestamp());
    Integer months = MONTHS_IN.get(e.unit().toUpperCase(Locale.ROOT));
    if (months != null) {
      return zone.plusMonths(start, apply(Integers.TO_INT.raising(), Zone.times(count, months)));
    }
    long unit = micros(e.unit(), e);
    return unit < DAY
        ? Zone.plus(start, Zone.times(count, unit))
        : zone.plusDays(start, Zone.times(count, unit / DAY));
  }

  private static long micros(String unit, Expression function) {
    Long micros = MICROS_IN.get(unit.toUpperCase(Locale.ROOT));
    if (micros == null) {
      throw Translator.noKernel(function, " in the unit " + unit);
    }
    return micros;
  }

  private static Zone named(BinaryExpression e) {
    String name = DateFunctions.name(e.right(), e).toString();
    try {
      return new Zone(SPARK.getZoneId(name));
    } catch (DateTimeException _) {
      throw Translator.noKernel(e, " with an unknown time zone");
    }
  }
}
