package dev.kindling.source.text;

import static dev.kindling.kernels.text.Parse.UNUSUAL;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kindling.kernels.text.Parse;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Parses the plainest spellings of a number, a boolean, a date or a timestamp of one type. */
final class ScalarParser {
  private enum Form {
    BOOLEAN,
    INTEGER,
    FLOAT,
    DOUBLE,
    DECIMAL,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    /** The type or its pattern is for Spark's code alone. */
    NONE
  }

  private static final String DATE_PATTERN = "yyyy-MM-dd";
  private static final String TIMESTAMP_PATTERN = "yyyy-MM-dd HH:mm:ss";
  private static final int OFFSET_LENGTH = "+00:00".length();
  private static final long MICROS = 1_000_000;
  private static final byte[] TRUE = "true".getBytes(US_ASCII);
  private static final byte[] FALSE = "false".getBytes(US_ASCII);

  /** The bits of a double's fraction that a float has no room for, and half a float's last bit. */
  private static final long BELOW_FLOAT = (1L << 29) - 1;

  private static final long HALF_A_FLOAT = 1L << 28;

  private final Form form;
  private final int unusedBits;
  private final int precision;
  private final int scale;
  private final boolean hasPattern;
  private final ZoneRules zone;

  ScalarParser(DataType type, TimeFormats formats) {
    form = form(type, formats);
    unusedBits = Long.SIZE - type.defaultSize() * Byte.SIZE;
    precision = type instanceof DecimalType decimal ? decimal.precision() : 0;
    scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
    hasPattern = (form == Form.TIMESTAMP ? formats.timestamp() : formats.timestampNtz()) != null;
    zone = formats.zone().normalized().getRules();
  }

  /** False if {@link #parse} knows no spelling at all. */
  boolean knowsType() {
    return form != Form.NONE;
  }

  boolean isTemporal() {
    return form == Form.DATE || form == Form.TIMESTAMP || form == Form.TIMESTAMP_NTZ;
  }

  /** The value as a word of the buffer, or {@link Parse#UNUSUAL}. */
  long parse(byte[] data, int from, int to, UnsafeBuffer buffer) {
    return switch (form) {
      case INTEGER -> {
        long value = Parse.integer(data, from, to);
        yield value << unusedBits >> unusedBits == value ? value : UNUSUAL;
      }
      case BOOLEAN -> is(TRUE, data, from, to) ? 1 : is(FALSE, data, from, to) ? 0 : UNUSUAL;
      case FLOAT -> floatBits(Parse.doubleBits(data, from, to));
      case DOUBLE -> Parse.doubleBits(data, from, to);
      case DECIMAL -> {
        long unscaled = Parse.decimal(data, from, to, precision, scale);
        yield unscaled == UNUSUAL || precision <= Decimal.MAX_LONG_DIGITS()
            ? unscaled
            : buffer.addWideDecimal(BigInteger.valueOf(unscaled));
      }
      case DATE -> Parse.date(data, from, to);
      case TIMESTAMP -> timestamp(data, from, to);
      case TIMESTAMP_NTZ -> localTime(data, from, to);
      case NONE -> UNUSUAL;
    };
  }

  private static Form form(DataType type, TimeFormats formats) {
    return switch (type) {
      case BooleanType _ -> Form.BOOLEAN;
      case ByteType _, ShortType _, IntegerType _, LongType _ -> Form.INTEGER;
      case FloatType _ -> Form.FLOAT;
      case DoubleType _ -> Form.DOUBLE;
      case DecimalType decimal when decimal.scale() >= 0 -> Form.DECIMAL;
      case DateType _ when knows(formats.date(), DATE_PATTERN, formats) -> Form.DATE;
      case TimestampType _ when knows(formats.timestamp(), TIMESTAMP_PATTERN, formats) ->
          Form.TIMESTAMP;
      case TimestampNTZType _ when knows(formats.timestampNtz(), TIMESTAMP_PATTERN, formats) ->
          Form.TIMESTAMP_NTZ;
      default -> Form.NONE;
    };
  }

  private static boolean knows(@Nullable String pattern, String known, TimeFormats formats) {
    return !formats.legacy() && (pattern == null || pattern.equals(known));
  }

  private static boolean is(byte[] word, byte[] data, int from, int to) {
    return Arrays.equals(word, 0, word.length, data, from, to);
  }

  /** Rounding twice is right unless the double lies midway between two floats. */
  private static long floatBits(long doubleBits) {
    return doubleBits == UNUSUAL || (doubleBits & BELOW_FLOAT) == HALF_A_FLOAT
        ? UNUSUAL
        : Float.floatToRawIntBits((float) Double.longBitsToDouble(doubleBits));
  }

  private long localTime(byte[] data, int from, int to) {
    boolean fits =
        !hasPattern
            || (to - from == TIMESTAMP_PATTERN.length()
                && data[from + DATE_PATTERN.length()] == ' ');
    return fits ? Parse.localMicros(data, from, to) : UNUSUAL;
  }

  /** A local time, or without a pattern also one that ends in "Z" or an offset such as "+05:30". */
  private long timestamp(byte[] data, int from, int to) {
    if (!hasPattern && to - from > TIMESTAMP_PATTERN.length()) {
      int sign = to - OFFSET_LENGTH;
      if (data[to - 1] == 'Z') {
        return Parse.localMicros(data, from, to - 1);
      }
      if ((data[sign] == '+' || data[sign] == '-') && data[sign + 3] == ':') {
        return withOffset(Parse.localMicros(data, from, sign), data, sign);
      }
    }
    long local = localTime(data, from, to);
    if (local == UNUSUAL) {
      return UNUSUAL;
    }
    // In a gap or an overlap this is the offset before the change, which Spark takes too.
    LocalDateTime time =
        zone.isFixedOffset()
            ? LocalDateTime.MIN
            : LocalDateTime.ofEpochSecond(Math.floorDiv(local, MICROS), 0, ZoneOffset.UTC);
    return local - zone.getOffset(time).getTotalSeconds() * MICROS;
  }

  private static long withOffset(long local, byte[] data, int sign) {
    long hours = data[sign + 1] == '-' ? -1 : Parse.integer(data, sign + 1, sign + 3);
    long minutes = data[sign + 4] == '-' ? -1 : Parse.integer(data, sign + 4, sign + 6);
    if (local == UNUSUAL || hours < 0 || hours > 17 || minutes < 0 || minutes > 59) {
      return UNUSUAL;
    }
    long offset = (hours * 60 + minutes) * 60 * MICROS;
    return data[sign] == '+' ? local - offset : local + offset;
  }
}
