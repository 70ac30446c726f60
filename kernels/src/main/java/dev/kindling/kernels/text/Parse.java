package dev.kindling.kernels.text;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * Strict parsers for the forms of text on which Spark's casts and file readers all agree. Each
 * gives {@link #UNUSUAL} for any other text, such as a plus sign, a space or a time zone.
 */
public final class Parse {
  /** Not an error: the caller asks Spark. */
  public static final long UNUSUAL = Long.MIN_VALUE;

  /** So many decimal digits always fit a long. */
  private static final int MAX_DIGITS = 18;

  /** A double holds every integer up to here. */
  private static final long EXACT_DOUBLE = 1L << 53;

  private static final int DATE_LENGTH = "2000-01-01".length();
  private static final int TIMESTAMP_LENGTH = "2000-01-01 00:00:00".length();
  private static final int FRACTION_DIGITS = 6;
  private static final long[] POWERS_OF_TEN = new long[MAX_DIGITS + 1];

  static {
    POWERS_OF_TEN[0] = 1;
    for (int i = 1; i <= MAX_DIGITS; i++) {
      POWERS_OF_TEN[i] = 10 * POWERS_OF_TEN[i - 1];
    }
  }

  private Parse() {}

  /** Up to 18 digits, perhaps after a minus. */
  public static long integer(byte[] data, int from, int to) {
    boolean negative = from < to && data[from] == '-';
    long value = digits(data, negative ? from + 1 : from, to);
    return value < 0 ? UNUSUAL : negative ? -value : value;
  }

  /**
   * The unscaled value of {@code [-]digits[.digits]}, if it needs no rounding, and has at most 18
   * digits and no more than the precision.
   */
  public static long decimal(byte[] data, int from, int to, int precision, int scale) {
    boolean negative = from < to && data[from] == '-';
    int first = negative ? from + 1 : from;
    int point = point(data, first, to);
    int places = Math.max(0, to - point - 1);
    if (places > scale || point - first + scale > MAX_DIGITS) {
      return UNUSUAL;
    }
    long value = withoutPoint(data, first, point, to);
    if (value < 0) {
      return UNUSUAL;
    }
    value *= POWERS_OF_TEN[scale - places];
    if (precision <= MAX_DIGITS && value >= POWERS_OF_TEN[precision]) {
      return UNUSUAL;
    }
    return negative ? -value : value;
  }

  /**
   * The bits of the double nearest to {@code [-]digits[.digits]}. The digits and their power of ten
   * are both exact doubles, so one division rounds correctly (Clinger, 1990). The bits of -0.0 are
   * {@link #UNUSUAL} too.
   */
  public static long doubleBits(byte[] data, int from, int to) {
    boolean negative = from < to && data[from] == '-';
    int first = negative ? from + 1 : from;
    int point = point(data, first, to);
    int places = Math.max(0, to - point - 1);
    long digits = point - first + places > MAX_DIGITS ? -1 : withoutPoint(data, first, point, to);
    if (digits < 0 || digits > EXACT_DOUBLE) {
      return UNUSUAL;
    }
    double value = (double) digits / (double) POWERS_OF_TEN[places];
    return Double.doubleToRawLongBits(negative ? -value : value);
  }

  /** The days since 1970 of {@code yyyy-MM-dd}, in the proleptic Gregorian calendar. */
  public static long date(byte[] data, int from, int to) {
    if (to - from != DATE_LENGTH || data[from + 4] != '-' || data[from + 7] != '-') {
      return UNUSUAL;
    }
    return days(
        (int) digits(data, from, from + 4),
        (int) digits(data, from + 5, from + 7),
        (int) digits(data, from + 8, to));
  }

  /**
   * The microseconds since 1970 of the local time {@code yyyy-MM-dd HH:mm:ss}, with a space or a
   * {@code T}, and perhaps a fraction of up to six digits.
   */
  public static long localMicros(byte[] data, int from, int to) {
    int end = from + TIMESTAMP_LENGTH;
    if (to < end
        || (data[from + 10] != ' ' && data[from + 10] != 'T')
        || data[from + 13] != ':'
        || data[from + 16] != ':') {
      return UNUSUAL;
    }
    long fraction = 0;
    if (to > end) {
      int places = to - end - 1;
      if (data[end] != '.' || places > FRACTION_DIGITS) {
        return UNUSUAL;
      }
      fraction = digits(data, end + 1, to) * POWERS_OF_TEN[FRACTION_DIGITS - places];
    }
    return micros(
        date(data, from, from + DATE_LENGTH),
        digits(data, from + 11, from + 13),
        digits(data, from + 14, from + 16),
        digits(data, from + 17, end),
        fraction);
  }

  /** The value of 1 to 18 digits, or -1 for any other text. */
  static long digits(byte[] data, int from, int to) {
    if (to <= from || to - from > MAX_DIGITS) {
      return -1;
    }
    long value = 0;
    for (int at = from; at < to; at++) {
      int digit = data[at] - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      value = 10 * value + digit;
    }
    return value;
  }

  static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /** {@link #UNUSUAL} if there is no such day from the year 1 on. */
  static long days(int year, int month, int day) {
    if (year < 1 || month < 1 || month > 12 || day < 1) {
      return UNUSUAL;
    }
    return day > 28 && day > Month.of(month).length(Year.isLeap(year))
        ? UNUSUAL
        : LocalDate.of(year, month, day).toEpochDay();
  }

  /** {@link #UNUSUAL} if the days are, or if another part is out of its range. */
  static long micros(long days, long hour, long minute, long second, long fraction) {
    if (days == UNUSUAL
        || (hour | minute | second | fraction) < 0
        || hour > 23
        || minute > 59
        || second > 59) {
      return UNUSUAL;
    }
    return (((days * 24 + hour) * 60 + minute) * 60 + second) * 1_000_000 + fraction;
  }

  /** The position of the first full stop, or the end. */
  private static int point(byte[] data, int from, int to) {
    int at = from;
    while (at < to && data[at] != '.') {
      at++;
    }
    return at;
  }

  /** The digits on both sides of a point, 18 at most, as one number; or -1. */
  private static long withoutPoint(byte[] data, int from, int point, int to) {
    long whole = digits(data, from, point);
    if (point == to || whole < 0) {
      return whole;
    }
    long fraction = digits(data, point + 1, to);
    return fraction < 0 ? -1 : whole * POWERS_OF_TEN[to - point - 1] + fraction;
  }
}
