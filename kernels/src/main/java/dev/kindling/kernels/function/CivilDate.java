package dev.kindling.kernels.function;

import static dev.kindling.kernels.function.Reciprocal.divide;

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

  static CivilDate of(Value date) {
    // In quarter days, a century has a whole average length. 460 / 2^24 is 0.14% above one century
    // a day, so over 230 centuries the guess is right or one too many.
    Value days = date.add(EPOCH);
    Value guess = days.mul(460).ushr(24);
    Value quarters = days.shl(2).or(3).sub(guess.mul(DAYS_IN_400_YEARS));
    Value century = guess.add(quarters.sign());
    Value inCentury = quarters.add(quarters.sign().and(DAYS_IN_400_YEARS)).ushr(2);
    // (days + 3/4) / 365.25, in units of 2^-25. It holds for days 0 to 36,524.
    Value year = inCentury.mul(91_867).add(80_000).ushr(25);
    Value dayOfYear = inCentury.sub(year.mul(DAYS_IN_4_YEARS).ushr(2));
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
    // Times 2^32 / 7, what stays in 32 bits is the remainder in sevenths. Its top three bits are
    // that in eighths, rounded down, which is the remainder again. It holds below 2^27.
    return date.add(EPOCH + 2).mul(613_566_757).ushr(29);
  }

  /** The date on which a month, counted from March of -4800, starts. */
  static Value startOf(Value months) {
    Value year = divide(months, 12, MAX_MONTH);
    Value century = divide(year, 100, MAX_MONTH / 12 + 1);
    Value leapDays = year.ushr(2).sub(century).add(century.ushr(2));
    return thirtySeconds(months, year).shr(5).add(leapDays);
  }

  /** The days in a month counted from March of -4800, less one. */
  static Value lastDayOf(Value months) {
    Value year = divide(months, 12, MAX_MONTH);
    return lastDay(year, thirtySeconds(months, year));
  }

  /** The days in this date's month, less one. */
  Value lastDay() {
    return lastDay(marchYear, marchMonth.mul(979).add(18));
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
    Value beforeMarch = isLeap(marchYear, 0).choose(day.of(60), day.of(59));
    return dayOfMarchYear.add(marchMonth.lt(JANUARY).choose(beforeMarch, day.of(-306)));
  }

  /** -1 in January and February, else 0. */
  private Value afterNewYear() {
    return marchMonth.of(JANUARY - 1).sub(marchMonth).sign();
  }

  /**
   * A month's start without leap days, in 32nds of a day. From March to month m are {@code (979 m +
   * 18) / 32} days, as 979 / 32 is near 153 / 5. Twelve such months are 68 / 32 more than 365 days.
   */
  private static Value thirtySeconds(Value months, Value marchYear) {
    return months.mul(979).sub(marchYear.mul(68)).add(18 - 32L * EPOCH);
  }

  /** The fraction of its start tells a month: 3/32 in February, a half or more for 31 days. */
  private static Value lastDay(Value marchYear, Value thirtySeconds) {
    Value fraction = thirtySeconds.and(31);
    Value february = isLeap(marchYear, 1).choose(fraction.of(28), fraction.of(27));
    return fraction.eq(3).choose(february, fraction.ushr(4).add(29));
  }

  /**
   * Falk Hüffner's test, for {@code year + ahead} from 0 to 102,499. The factor is near {@code 2^30
   * + 2^17 * 7 / 100}: the product's top two bits are the year modulo 4, bits 12 to 16 are all set
   * in a century's year, and the lowest four are clear in every 16th. Adding 2^31 to both sides
   * makes the comparison unsigned.
   */
  private static Value isLeap(Value year, int ahead) {
    long factor = 0x4000_23D7;
    Value fields = year.mul(factor).add(ahead * factor + (1L << 31)).and(0xC001_F00FL);
    return fields.lt(0x1_F001 + (1L << 31));
  }
}
