package dev.kindling.expression.scalar;

import dev.kindling.kernels.text.Parse;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.VarcharType;
import org.jspecify.annotations.Nullable;

/**
 * Casts between strings and numbers. Only a value that converts exactly is taken, so ANSI mode and
 * {@code try_cast} make no difference here.
 */
final class StringCasts {
  /** With more places, Spark may write an exponent. */
  private static final int MAX_PLAIN_SCALE = 6;

  /** A sign, 19 digits and a point. */
  private static final int MAX_LENGTH = 21;

  private StringCasts() {}

  static @Nullable FastPath of(Expression expression) {
    if (!(expression instanceof Cast cast)) {
      return null;
    }
    return cast.child().dataType() instanceof StringType
        ? fromString(cast.child(), cast.dataType())
        : isPlainString(cast.dataType()) ? toString(cast.child()) : null;
  }

  /** {@code char} and {@code varchar} check their length. */
  static boolean isPlainString(DataType type) {
    return type instanceof StringType && !(type instanceof CharType || type instanceof VarcharType);
  }

  private static @Nullable FastPath fromString(Expression text, DataType type) {
    return switch (type) {
      case IntegralType _ -> {
        int unused = Long.SIZE - type.defaultSize() * Byte.SIZE;
        yield FastPath.ofBytes(
            text,
            15,
            (data, from, to, out) -> {
              long value = Parse.integer(data, from, to);
              return value << unused >> unused == value && Results.parsed(out, value);
            });
      }
      case DecimalType decimal when decimal.scale() >= 0 ->
          FastPath.ofBytes(
              text,
              100,
              (data, from, to, out) ->
                  Results.parsed(
                      out, Parse.decimal(data, from, to, decimal.precision(), decimal.scale())));
      case DoubleType _ ->
          FastPath.ofBytes(
              text,
              50,
              (data, from, to, out) -> Results.parsed(out, Parse.doubleBits(data, from, to)));
      case BooleanType _ -> {
        byte[] yes = "true".getBytes(StandardCharsets.US_ASCII);
        byte[] no = "false".getBytes(StandardCharsets.US_ASCII);
        yield FastPath.ofBytes(
            text,
            30,
            (data, from, to, out) -> {
              byte[] word = to - from == yes.length ? yes : no;
              return Arrays.equals(data, from, to, word, 0, word.length)
                  && Results.truth(out, word.length == yes.length);
            });
      }
      default -> null;
    };
  }

  private static @Nullable FastPath toString(Expression number) {
    return switch (number.dataType()) {
      case IntegralType _ -> digits(number, 0);
      case DecimalType decimal when decimal.scale() >= 0 && decimal.scale() <= MAX_PLAIN_SCALE ->
          digits(number, decimal.scale());
      case BooleanType _ ->
          FastPath.ofLong(number, 0, (value, out) -> Results.text(out, String.valueOf(value != 0)));
      case DoubleType _ ->
          FastPath.ofLong(
              number,
              0,
              (bits, out) -> Results.text(out, String.valueOf(Double.longBitsToDouble(bits))));
      case FloatType _ ->
          FastPath.ofLong(
              number,
              0,
              (bits, out) -> Results.text(out, String.valueOf(Float.intBitsToFloat((int) bits))));
      default -> null;
    };
  }

  private static FastPath digits(Expression number, int scale) {
    byte[] text = new byte[MAX_LENGTH];
    return FastPath.ofLong(
        number,
        scale == 0 ? 15 : 60,
        (value, out) -> {
          int at = text.length;
          // Negative numbers reach one further than positive ones.
          long rest = value < 0 ? value : -value;
          for (int written = 0; rest != 0 || written <= scale; written++, rest /= 10) {
            if (written == scale && scale > 0) {
              text[--at] = '.';
            }
            text[--at] = (byte) ('0' - rest % 10);
          }
          if (value < 0) {
            text[--at] = '-';
          }
          return Results.range(out, text, at, text.length);
        });
  }
}
