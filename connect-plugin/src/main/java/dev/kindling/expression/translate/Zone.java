package dev.kindling.expression.translate;

import static dev.kindling.expression.translate.Translator.apply;

import dev.kindling.kernels.function.Comparisons;
import dev.kindling.kernels.function.Conditionals;
import dev.kindling.kernels.function.Dates;
import dev.kindling.kernels.function.Division;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.function.OnError;
import dev.kindling.kernels.function.Rounding;
import dev.kindling.kernels.function.Timestamps;
import dev.kindling.kernels.run.Zones;
import dev.kindling.kernels.shape.Term;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.TimestampNTZType;

/** Between instants and a zone's local times, both in microseconds, as {@code java.time} goes. */
final class Zone {
  static final long SECOND = 1_000_000;
  static final long MINUTE = 60 * SECOND;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;

  static final Zone UTC = new Zone(ZoneOffset.UTC);

  private final ZoneId id;

  Zone(ZoneId id) {
    this.id = id.normalized();
  }

  /** The zone in which an expression reads an argument of this type. */
  static Zone of(TimeZoneAwareExpression expression, DataType type) {
    return type instanceof TimestampNTZType ? UTC : new Zone(expression.zoneId());
  }

  /** Spark's local times have more range than a long, so this raises nothing. */
  Term local(Term instant) {
    return local(instant, OnError.DEFER);
  }

  Term local(Term instant, OnError onError) {
    return id.equals(ZoneOffset.UTC)
        ? instant
        : apply(Integers.ADD.on(onError), instant, offset(instant, Zones.At.INSTANT));
  }

  Term instant(Term local) {
    return instant(local, Zones.At.LOCAL);
  }

  Term date(Term instant) {
    Term days = apply(Rounding.FLOOR.wrapping(), local(instant), Term.of(DAY));
    return apply(Integers.TO_INT.wrapping(), days);
  }

  Term startOf(Term date) {
    return instant(times(date, DAY), Zones.At.START_OF_DAY);
  }

  /** As {@link #startOf}, but a midnight that comes twice is the one at the origin's offset. */
  Term startOfNear(Term origin, Term date) {
    return near(origin, times(date, DAY), Zones.At.START_OF_DAY);
  }

  /** To a whole number of units, of a day at most, in local time. */
  Term truncate(Term instant, long unit) {
    return near(instant, roundDown(local(instant), unit));
  }

  Term plusDays(Term instant, Term days) {
    return near(instant, plus(local(instant), times(days, DAY)));
  }

  Term plusMonths(Term instant, Term months) {
    Term date = apply(Dates.ADD_MONTHS.raising(), date(instant), months);
    return near(instant, plus(times(date, DAY), sinceLast(local(instant), DAY)));
  }

  /** Whole days move the local date, and the rest is time that passes. */
  Term plusInterval(Term instant, Term micros) {
    if (id instanceof ZoneOffset) {
      return plus(instant, micros);
    }
    Term days = apply(Division.QUOTIENT.wrapping(), micros, Term.of(DAY));
    return plus(
        plusDays(instant, days), apply(Division.REMAINDER.wrapping(), micros, Term.of(DAY)));
  }

  static Term sinceLast(Term time, long unit) {
    return apply(Division.PMOD.wrapping(), time, Term.of(unit));
  }

  static Term plus(Term x, Term y) {
    return apply(Integers.ADD.raising(), x, y);
  }

  static Term times(Term count, long unit) {
    return apply(Integers.MULTIPLY.raising(), Casts.widen(count), Term.of(unit));
  }

  /** The whole units in a length of time, towards zero. */
  static Term count(Term length, long unit) {
    return apply(Division.QUOTIENT.wrapping(), length, Term.of(unit));
  }

  /**
   * A local time's instant. In an overlap it keeps the offset that {@code origin} has, if it can.
   */
  private Term near(Term origin, Term local) {
    return near(origin, local, Zones.At.LOCAL);
  }

  private Term near(Term origin, Term local, Zones.At otherwise) {
    if (id instanceof ZoneOffset) {
      return instant(local);
    }
    Term preferred = offset(origin, Zones.At.INSTANT);
    Term candidate = apply(Integers.SUBTRACT.raising(), local, preferred);
    Term holds = apply(Comparisons.EQ, offset(candidate, Zones.At.INSTANT), preferred);
    return apply(Conditionals.IF, holds, candidate, instant(local, otherwise));
  }

  private static Term roundDown(Term time, long unit) {
    return apply(Integers.SUBTRACT.raising(), time, sinceLast(time, unit));
  }

  private Term instant(Term local, Zones.At at) {
    return id.equals(ZoneOffset.UTC)
        ? local
        : apply(Integers.SUBTRACT.raising(), local, offset(local, at));
  }

  private Term offset(Term time, Zones.At at) {
    return id instanceof ZoneOffset fixed
        ? Term.of(fixed.getTotalSeconds() * SECOND)
        : apply(Timestamps.ZONE_OFFSET, time, Term.of(Zones.key(id, at)));
  }
}
