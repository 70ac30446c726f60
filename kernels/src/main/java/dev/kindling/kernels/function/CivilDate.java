package dev.kindling.kernels.function;

import static dev.kindling.kernels.function.Reciprocal.divide;
import static dev.kindling.kernels.function.Reciprocal.remainder;

import dev.kindling.kernels.lanes.Value;

/**
 * A date in the proleptic Gregorian calendar, by the method of Neri and Schneider ("Euclidean
 * affine functions and their application to calendar algorithms"). Years start in March, so that
 * the leap day is last, and are counted from -4800, so that nothing is negative.
 *
 * <p>Dates hold from -4800-03-01 for 2^23 days, into the year 18167. Month arithmetic holds for
 * results in the first 2^18 months, into the year 17045.
 *
 * @param marchYear years since March of -4800
 * @param dayOfMarchYear 0 for the first of March
 * @param marchMonth 0 for March, 11 for February
 * @param day 0 for the first of the month
 */
record CivilDate(Value marchYear, Value dayOfMarchYear, Value marchMonth, Value day) {
  static final int FIRST_YEAR = -4800;
  static final int MONTH_BITS = 18;
  private static final int DAY_BITS = 23;
  private static final int MAX_MONTH = (1 << MONTH_BITS) - 1;

  private static final int DAYS_IN_400_YEARS = 146_097;
  private static final int DAYS_IN_4_YEARS = 1461;

  /** From -4800-03-01 to 1970-01-01: twelve 400-year cycles, and 719,468 days from 0000-03-01. */
  private static final int EPOCH = 12 * DAYS_IN_400_YEARS + 719_468;

  private static final int JANUARY = 10;
  private static final int FEBRUARY = 11;

  static CivilDate of(Value date) {
    // In quarter days, a century and a year both have a whole average length.
    Value quarters = date.add(EPOCH).shl(2).or(3);
    Value century = divide(quarters, DAYS_IN_400_YEARS, 4 << DAY_BITS);
    Value inCentury = quarters.sub(century.mul(DAYS_IN_400_YEARS)).or(3);
    Value year = divide(inCentury, DAYS_IN_4_YEARS, DAYS_IN_400_YEARS + 3);
    Value dayOfYear = inCentury.sub(year.mul(DAYS_IN_4_YEARS)).ushr(2);
    // 2141 / 2^16 is near 5 / 153, five months in 153 days: the upper half is the month, and the
    // lower half counts 2141 for each day. It holds for days 0 to 365.
    Value scaled = dayOfYear.mul(2141).add(1305);
    Value day = divide(scaled.and(0xFFFF), 2141, 0xFFFF);
    return new CivilDate(century.mul(100).add(year), dayOfYear, scaled.ushr(16), day);
  }

  static Value outside(Value date) {
    return date.add(EPOCH).exceeds(DAY_BITS);
  }

  /** 0 for Monday. The first date, -4800-03-01, was a Wednesday. */
  static Value weekday(Value date) {
    return remainder(date.add(EPOCH + 2), 7, (1 << DAY_BITS) + 2);
  }

  /** The date on which a month, counted from March of -4800, starts. */
  static Value startOf(Value months) {
    Value year = divide(months, 12, MAX_MONTH);
    Value century = divide(year, 100, MAX_MONTH / 12 + 1);
    Value yearStart = year.mul(DAYS_IN_4_YEARS).ushr(2).sub(century).add(century.ushr(2));
    return yearStart.add(thirtySeconds(remainder(months, 12, MAX_MONTH)).ushr(5)).sub(EPOCH);
  }

  /** The days in a month counted from March of -4800, less one. */
  static Value lastDayOf(Value months) {
    return lastDay(divide(months, 12, MAX_MONTH), remainder(months, 12, MAX_MONTH));
  }

  /** The days in this date's month, less one. */
  Value lastDay() {
    return lastDay(marchYear, marchMonth);
  }

  /** Months since March of -4800. */
  Value months() {
    return marchYear.mul(12).add(marchMonth);
  }

  Value year() {
    return marchYear.add(FIRST_YEAR).sub(afterNewYear());
  }

  /** 0 for January. */
  Value month() {
    return marchMonth.add(2).sub(afterNewYear().and(12));
  }

  /** 0 for the first of January, which is 306 days after a March and 59 or 60 before one. */
  Value dayOfYear() {
    Value beforeMarch = isLeap(marchYear).choose(day.of(60), day.of(59));
    return dayOfMarchYear.add(marchMonth.lt(JANUARY).choose(beforeMarch, day.of(-306)));
  }

  /** -1 in January and February, else 0. */
  private Value afterNewYear() {
    return marchMonth.of(JANUARY - 1).sub(marchMonth).sign();
  }

  /** The days from March to a month, in 32nds: 979 / 32 is near 153 / 5. For months 0 to 11. */
  private static Value thirtySeconds(Value marchMonth) {
    return marchMonth.mul(979).add(18);
  }

  private static Value lastDay(Value marchYear, Value marchMonth) {
    Value ordinary = thirtySeconds(marchMonth).and(31).add(979 - 32).ushr(5);
    Value february = isLeap(marchYear.add(1)).choose(ordinary.of(28), ordinary.of(27));
    return marchMonth.eq(FEBRUARY).choose(february, ordinary);
  }

  private static Value isLeap(Value year) {
    Value century = divide(year, 100, (1 << DAY_BITS) / 365 + 1);
    return year.eq(century.mul(100)).choose(century, year).and(3).eq(0);
  }
}
