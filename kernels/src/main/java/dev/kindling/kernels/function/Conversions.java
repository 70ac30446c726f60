package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.DOUBLE;
import static dev.kindling.kernels.data.Lane.LONG;
import static dev.kindling.kernels.function.Formula.on;

import dev.kindling.kernels.function.Formula.Result;
import dev.kindling.kernels.lanes.Value;
import java.util.List;

/**
 * Between doubles, floats, integers and decimals. A float is held as the double of the same value,
 * and a decimal as its unscaled long, beside a power of ten.
 */
public final class Conversions {
  static final Family FAMILY = new Family();

  private static final int FRACTION_BITS = 52;
  private static final long FRACTION = (1L << FRACTION_BITS) - 1;

  /** The bits of a double's fraction that a float lacks. */
  private static final int BEYOND_FLOAT = 29;

  /** The biased exponent at which a double's significand, as an integer, is its value. */
  private static final int WHOLE = 1075;

  /** A decimal of up to 15 digits is the shortest text of the double nearest to it. */
  private static final long UNIQUE_DIGITS = 100_000_000_000_000L;

  /** An unscaled value and its power of ten, at most 10^22. One division rounds correctly. */
  public static final Function DECIMAL_TO_DOUBLE =
      FAMILY.total("decimal_to_double", 20, List.of(List.of(LONG, DOUBLE)), Conversions::unscale);

  /** Rounding twice goes wrong only where the double is halfway between two floats. */
  public static final Function DECIMAL_TO_FLOAT =
      FAMILY.total(
          "decimal_to_float",
          20,
          List.of(List.of(LONG, DOUBLE)),
          a -> {
            Result wide = unscale(a);
            Value dropped = wide.value().doubleToBits().and((1L << BEYOND_FLOAT) - 1);
            return Result.of(toFloat(wide.value()))
                .unsureIf(wide.unsure())
                .unsureIf(dropped.eq(1L << (BEYOND_FLOAT - 1)));
          });

  /** A double and a power of ten, to the unscaled value. It fails for NaN and the infinities. */
  public static final Fallible TO_DECIMAL_HALF_UP = toDecimal("to_decimal_half_up", false);

  public static final Fallible TO_DECIMAL_HALF_EVEN = toDecimal("to_decimal_half_even", true);

  /** A sum, difference or product of two floats, computed in doubles and then rounded, is exact. */
  public static final Function TO_FLOAT =
      FAMILY.total("to_float", 0, on(1, DOUBLE), a -> Result.of(toFloat(a[0])));

  /** Past 2^53 the low 11 bits become one sticky bit, so that only the last step rounds. */
  public static final Function LONG_TO_FLOAT =
      FAMILY.total(
          "long_to_float",
          1,
          on(1, LONG),
          a -> {
            Value sticky = a[0].and(0x7FF).add(0x7FF).or(a[0]).and(~0x7FFL);
            return Result.of(
                toFloat(Doubles.fromInteger(a[0].abs().exceeds(53).choose(sticky, a[0]))));
          });

  /** Java's cast when it wraps. Like Spark, it counts 2^63 as within range. */
  public static final Fallible TO_LONG =
      FAMILY.fallible(
          "double_to_long",
          1,
          on(1, DOUBLE),
          a ->
              Result.of(toLong(a[0]))
                  .invalidIf(Doubles.abs(a[0]).lt(a[0].ofDouble(Math.nextUp(0x1p63))).not()));

  public static final Fallible TO_INT =
      FAMILY.fallible(
          "double_to_int",
          1,
          on(1, DOUBLE),
          a -> {
            Value wide = toLong(a[0]);
            Value clamped = wide.max(wide.of(Integer.MIN_VALUE)).min(wide.of(Integer.MAX_VALUE));
            return Result.of(clamped.toInt())
                .invalidIf(clamped.ne(wide).or(Comparisons.isNaN(a[0])));
          });

  private Conversions() {}

  private static Result unscale(Value[] a) {
    return Result.of(Doubles.fromInteger(a[0]).div(a[1])).unsureIf(a[0].abs().exceeds(53));
  }

  /**
   * Spark rounds a double's shortest text, not its exact value. That text is the tie between two
   * results if the double is the one nearest to the tie, and else on the double's side of it.
   */
  private static Fallible toDecimal(String name, boolean tiesToEven) {
    return FAMILY.fallible(
        name,
        60,
        on(2, DOUBLE),
        a -> {
          Value size = Doubles.abs(a[0]);
          Value scaled = size.mul(a[1]);
          Value below = Doubles.floor(scaled);
          Value tie = below.add(below.ofDouble(0.5)).div(a[1]);
          Value lower = Doubles.toSmall(below);
          Value atTie = tiesToEven ? size.eq(tie).and(lower.and(1).eq(1)) : size.eq(tie);
          Value magnitude = tie.lt(size).or(atTie).choose(lower.add(1), lower);
          Value finite = Doubles.isFinite(size);
          return Result.of(magnitude.withSign(a[0].doubleToBits().sign()))
              .invalidIf(finite.not())
              .unsureIf(finite.and(scaled.lt(UNIQUE_DIGITS).not()));
        });
  }

  /**
   * Adding 2^29 times the value's leading power of two, and taking it off again, rounds to 24 bits.
   * Below the least normal float the last place stays where it is.
   */
  private static Value toFloat(Value x) {
    Value size = Doubles.abs(x);
    Value power = size.doubleToBits().and(~FRACTION);
    Value least = power.of(Double.doubleToRawLongBits(Float.MIN_NORMAL));
    Value most = power.of(Double.doubleToRawLongBits(0x1p128));
    Value shifter = power.max(least).min(most).bitsToDouble().mul(1L << BEYOND_FLOAT);
    Value rounded = size.add(shifter).sub(shifter);
    Value overflows = x.ofDouble(Float.MAX_VALUE).lt(rounded);
    return Doubles.withSignOf(overflows.choose(x.ofDouble(Double.POSITIVE_INFINITY), rounded), x);
  }

  /** By shifting the significand: AVX2 has no instruction for it. */
  private static Value toLong(Value x) {
    Value bits = x.doubleToBits();
    Value places = bits.and(Long.MAX_VALUE).ushr(FRACTION_BITS).sub(WHOLE);
    Value significand = bits.and(FRACTION).or(FRACTION + 1);
    Value zero = bits.of(0);
    Value magnitude =
        significand.shl(places.max(zero)).ushr(places.neg().max(zero).min(bits.of(63)));
    Value saturated = bits.sign().xor(bits.of(Long.MAX_VALUE));
    Value value = places.gt(62 - FRACTION_BITS).choose(saturated, magnitude.withSign(bits.sign()));
    return Comparisons.isNaN(x).choose(zero, value);
  }
}
