package dev.kindling.expression.translate;

import java.math.BigInteger;
import java.math.RoundingMode;
import org.apache.spark.sql.types.Decimal;

/** Decimals as the longs that lanes hold. */
final class Unscaled {
  private Unscaled() {}

  /** Stores the value at a scale, unless it needs more than 64 bits. */
  static boolean store(Decimal value, int scale, long[] into, int index) {
    if (value.scale() == scale && value.precision() <= Decimal.MAX_LONG_DIGITS()) {
      into[index] = value.toUnscaledLong();
      return true;
    }
    BigInteger digits =
        value.toJavaBigDecimal().setScale(scale, RoundingMode.HALF_UP).unscaledValue();
    into[index] = digits.longValue();
    return digits.bitLength() < Long.SIZE;
  }
}
