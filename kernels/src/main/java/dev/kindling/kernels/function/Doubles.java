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
      FAMILY.total(
          "abs_double",
          1,
          on(1, DOUBLE),
          a -> Result.of(a[0].doubleToBits().and(Long.MAX_VALUE).bitsToDouble()));

  private Doubles() {}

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
