package dev.kindling.kernels.vector;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A decimal that is changed in place, in exact arithmetic. It allocates only for a step that
 * outgrows 127 bits, or whose smaller operand outgrows 63. Each step must be followed by {@link
 * #round}, and an operand may be left at another scale.
 */
public final class Decimal128 {
  private static final int MAX_DIGITS = 38;
  private static final int LONG_DIGITS = 18;
  private static final long HALF_MASK = 0xFFFF_FFFFL;

  // The powers of ten, by exponent.
  private static final long[] TEN_HIGH =
      IntStream.rangeClosed(0, MAX_DIGITS)
          .mapToLong(exponent -> Int128.high(BigInteger.TEN.pow(exponent)))
          .toArray();
  private static final long[] TEN_LOW =
      IntStream.rangeClosed(0, MAX_DIGITS)
          .mapToLong(exponent -> BigInteger.TEN.pow(exponent).longValue())
          .toArray();

  // The unscaled value, as a sign and a magnitude below 2^127.
  private boolean negative;
  private long upper;
  private long lower;
  private int scale;

  /** The value instead, between a step that needed it and {@link #round}. */
  private @Nullable BigDecimal large;

  /** Takes an unscaled value of at most 38 digits, in two's complement. */
  public void set(long high, long low, int places) {
    negative = high < 0;
    upper = negative ? negatedHigh(high, low) : high;
    lower = negative ? -low : low;
    scale = places;
    large = null;
  }

  public long high() {
    return negative ? negatedHigh(upper, lower) : upper;
  }

  public long low() {
    return negative ? -lower : lower;
  }

  public int signum() {
    return (upper | lower) == 0 ? 0 : negative ? -1 : 1;
  }

  public boolean hasAtMost(int digits) {
    return Int128.compare(upper, lower, TEN_HIGH[digits], TEN_LOW[digits]) < 0;
  }

  public void negate() {
    negative = !negative;
  }

  public void add(Decimal128 other) {
    if (align(other) && (upper | other.upper) >>> (Long.SIZE - 2) == 0) {
      long low = low() + other.low();
      long carry = Long.compareUnsigned(low, low()) < 0 ? 1 : 0;
      set(high() + other.high() + carry, low, scale);
    } else {
      large = toBigDecimal().add(other.toBigDecimal());
    }
  }

  public void multiply(Decimal128 other) {
    if (other.isLong()
        ? setProduct(upper, lower, other.lower)
        : isLong() && setProduct(other.upper, other.lower, lower)) {
      negative ^= other.negative;
      scale += other.scale;
    } else {
      large = toBigDecimal().multiply(other.toBigDecimal());
    }
  }

  /** The quotient to so many places, rounded half up. The divisor must not be zero. */
  public void divide(Decimal128 divisor, int places) {
    if (divisor.isLong() && scale <= places + divisor.scale && extend(places + divisor.scale)) {
      divideHalfUp(divisor.lower);
      negative ^= divisor.negative;
      scale = places;
    } else {
      large = toBigDecimal().divide(divisor.toBigDecimal(), places, RoundingMode.HALF_UP);
    }
  }

  public int compare(Decimal128 other) {
    return align(other)
        ? Int128.compare(high(), low(), other.high(), other.low())
        : toBigDecimal().compareTo(other.toBigDecimal());
  }

  /**
   * Rounds half up to so many places. Returns false if that leaves more digits than the precision,
   * and the value is then meaningless.
   */
  public boolean round(int precision, int places) {
    if (large != null) {
      BigDecimal rounded = large.setScale(places, RoundingMode.HALF_UP);
      BigInteger digits = rounded.unscaledValue();
      set(Int128.high(digits), digits.longValue(), places);
      return rounded.precision() <= precision;
    }
    // Only the first digit that is dropped decides the rounding, so the others are cut off.
    for (; scale - places > LONG_DIGITS; scale -= LONG_DIGITS) {
      var _ = divideBy(TEN_LOW[LONG_DIGITS]);
    }
    if (scale > places) {
      divideHalfUp(TEN_LOW[scale - places]);
      scale = places;
    }
    return extend(places) && hasAtMost(precision);
  }

  public BigDecimal toBigDecimal() {
    return new BigDecimal(Int128.toBigInteger(high(), low()), scale);
  }

  private boolean isLong() {
    return upper == 0 && lower >= 0;
  }

  private boolean align(Decimal128 other) {
    return extend(other.scale) && other.extend(scale);
  }

  /** Appends zeros up to so many places. If it returns false, the value is still the same. */
  private boolean extend(int places) {
    while (scale < places) {
      int step = Math.min(LONG_DIGITS, places - scale);
      if (!setProduct(upper, lower, TEN_LOW[step])) {
        return false;
      }
      scale += step;
    }
    return true;
  }

  /** Sets the magnitude, unless the product needs more than 127 bits. */
  private boolean setProduct(long high, long low, long factor) {
    long product = high * factor;
    long carried = Math.unsignedMultiplyHigh(low, factor);
    if (Math.multiplyHigh(high, factor) != 0 || (product | (product + carried)) < 0) {
      return false;
    }
    upper = product + carried;
    lower = low * factor;
    return true;
  }

  private void divideHalfUp(long divisor) {
    long rest = divideBy(divisor);
    if (rest >= divisor - rest && ++lower == 0) {
      upper++;
    }
  }

  /** Divides the magnitude by a positive number, and returns the remainder. */
  private long divideBy(long divisor) {
    long dividend = lower;
    if (upper == 0) {
      lower = Long.divideUnsigned(dividend, divisor);
    } else {
      long carried = upper % divisor;
      upper /= divisor;
      // Long division in base 2^32, by a divisor whose top bit is set (Knuth's algorithm D).
      int shift = Long.numberOfLeadingZeros(divisor);
      long normal = divisor << shift;
      long top = carried << shift | dividend >>> -shift;
      long bottom = dividend << shift;
      long first = quotientDigit(top, bottom >>> Integer.SIZE, normal);
      long rest = (top << Integer.SIZE | bottom >>> Integer.SIZE) - first * normal;
      lower = first << Integer.SIZE | quotientDigit(rest, bottom & HALF_MASK, normal);
    }
    return dividend - lower * divisor;
  }

  /**
   * The quotient of {@code top * 2^32 + next}, unsigned, where {@code top} is below the divisor.
   */
  private static long quotientDigit(long top, long next, long divisor) {
    long high = top >>> Integer.SIZE;
    long low = top << Integer.SIZE | next;
    // The estimate is never too small, and at most two too large.
    long digit = Math.min(HALF_MASK, Long.divideUnsigned(top, divisor >>> Integer.SIZE));
    while (Int128.compare(Math.unsignedMultiplyHigh(digit, divisor), digit * divisor, high, low)
        > 0) {
      digit--;
    }
    return digit;
  }

  private static long negatedHigh(long high, long low) {
    return low == 0 ? -high : ~high;
  }
}
