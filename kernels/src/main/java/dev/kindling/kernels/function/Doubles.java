package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.DOUBLE;
import static dev.kindling.kernels.data.Lane.INT;
import static dev.kindling.kernels.data.Lane.LONG;
import static dev.kindling.kernels.function.Formula.on;

import dev.kindling.kernels.function.Formula.Result;
import dev.kindling.kernels.lanes.Value;

/** Double arithmetic, bit for bit as Java's. */
public final class Doubles {
  static final Family FAMILY = new Family();

  /** From 2^52 to 2^53 the doubles are the integers, and their low 52 bits count them. */
  private static final double TWO_TO_52 = 0x1p52;

  private static final long TWO_TO_52_BITS = Double.doubleToRawLongBits(TWO_TO_52);

  public static final Function FROM_INTEGER =
      FAMILY.total("to_double", 1, on(1, INT, LONG), a -> Result.of(fromInteger(a[0])));

  public static final Function ADD =
      FAMILY.total("add_double", 1, on(2, DOUBLE), a -> Result.of(a[0].add(a[1])));

  public static final Function SUBTRACT =
      FAMILY.total("subtract_double", 1, on(2, DOUBLE), a -> Result.of(a[0].sub(a[1])));

  public static final Function MULTIPLY =
      FAMILY.total("multiply_double", 1, on(2, DOUBLE), a -> Result.of(a[0].mul(a[1])));

  public static final Fallible DIVIDE =
      FAMILY.fallible(
          "divide_double", 2, on(2, DOUBLE), a -> Result.of(a[0].div(a[1])).invalidIf(a[1].eq(0)));

  public static final Function NEGATE =
      FAMILY.total(
          "negate_double",
          1,
          on(1, DOUBLE),
          a -> {
            Value bits = a[0].doubleToBits();
            return Result.of(bits.xor(bits.of(Long.MIN_VALUE)).bitsToDouble());
          });

  public static final Function ABS =
      FAMILY.total("abs_double", 1, on(1, DOUBLE), a -> Result.of(abs(a[0])));

  public static final Function SQRT =
      FAMILY.total("sqrt", 3, on(1, DOUBLE), a -> Result.of(a[0].sqrt()));

  public static final Function IS_NAN =
      FAMILY.total("is_nan", 1, on(1, DOUBLE), a -> Result.of(Comparisons.isNaN(a[0])));

  /** One zero and one NaN, so that equal keys have equal bits. */
  public static final Function NORMALIZE =
      FAMILY.total(
          "normalize",
          1,
          on(1, DOUBLE),
          a -> Result.of(Comparisons.isNaN(a[0]).choose(a[0].ofDouble(Double.NaN), a[0].add(0))));

  public static final Function RINT =
      FAMILY.total("rint", 1, on(1, DOUBLE), a -> Result.of(rint(a[0])));

  public static final Function FLOOR =
      FAMILY.total("floor_double", 2, on(1, DOUBLE), a -> Result.of(floor(a[0])));

  /** The rounded quotient's floor is the true one or one more, and either leaves an exact rest. */
  public static final Fallible REMAINDER =
      FAMILY.fallible(
          "remainder_double",
          10,
          on(2, DOUBLE),
          a -> {
            Value x = abs(a[0]);
            Value y = abs(a[1]);
            Value quotient = x.div(y);
            Value rest = floor(quotient).fma(y.of(0).sub(y), x);
            Value covered = quotient.lt(1L << 52).and(isFinite(y));
            return Result.of(withSignOf(rest.lt(0).choose(rest.add(y), rest), a[0]))
                .invalidIf(y.eq(0))
                .unsureIf(covered.or(y.eq(0)).not());
          });

  private Doubles() {}

  static Value abs(Value x) {
    return x.doubleToBits().and(Long.MAX_VALUE).bitsToDouble();
  }

  static Value isFinite(Value x) {
    return abs(x).lt(x.ofDouble(Double.POSITIVE_INFINITY));
  }

  /** A magnitude with another double's sign. */
  static Value withSignOf(Value magnitude, Value signed) {
    return magnitude.doubleToBits().or(signed.doubleToBits().and(Long.MIN_VALUE)).bitsToDouble();
  }

  static Value floor(Value x) {
    Value nearest = rint(x);
    return x.lt(nearest).choose(nearest.sub(1), nearest);
  }

  private static Value rint(Value x) {
    Value size = abs(x);
    return size.lt(1L << 52).choose(withSignOf(size.add(1L << 52).sub(1L << 52), x), x);
  }

  /** A long in {@code [0, 2^52)} as a double. AVX2 has no instruction for it. */
  static Value fromSmall(Value x) {
    return x.or(TWO_TO_52_BITS).bitsToDouble().sub(x.ofDouble(TWO_TO_52));
  }

  /** The long nearest to a double in {@code [0, 2^52]}. */
  static Value toSmall(Value x) {
    return x.add(x.ofDouble(TWO_TO_52)).doubleToBits().sub(TWO_TO_52_BITS);
  }

  /** Each half converts exactly, so the one rounding is that of the sum, as in Java's cast. */
  static Value fromInteger(Value x) {
    if (x.lane() == INT) {
      return fromSignedHalf(x.toLong());
    }
    return fromSignedHalf(x.shr(32)).mul(1L << 32).add(fromSmall(x.and(0xFFFF_FFFFL)));
  }

  private static Value fromSignedHalf(Value x) {
    return fromSmall(x.add(1L << 31)).sub(1L << 31);
  }
}
