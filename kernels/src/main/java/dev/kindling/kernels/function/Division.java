package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.INT;
import static dev.kindling.kernels.data.Lane.LONG;
import static dev.kindling.kernels.function.Formula.on;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Formula.Result;
import dev.kindling.kernels.lanes.Op;
import dev.kindling.kernels.lanes.Value;
import java.util.function.LongUnaryOperator;

/**
 * Integer division, towards zero. A slot divides by a multiplier derived when it is bound, over the
 * whole range. A column divides in doubles, which covers magnitudes below 2^52.
 */
public final class Division {
  static final Family FAMILY = new Family();

  private static final LongUnaryOperator INT_MULTIPLIER = Reciprocal::intMultiplier;
  private static final LongUnaryOperator LONG_MULTIPLIER = Reciprocal::longMultiplier;
  private static final LongUnaryOperator SHIFT = Reciprocal::shift;

  /** The dividend, the divisor, its multiplier and its shift. */
  private static final Formula BY_SLOT =
      FAMILY.formula(
          "quotient_by_slot",
          on(4, INT, LONG),
          a -> {
            Value magnitude = a[0].abs();
            Value quotient = a[1].abs().eq(1).choose(magnitude, magnitude.mulHigh(a[2]).ushr(a[3]));
            return signed(quotient, a[0], a[1]);
          });

  private static final Formula BY_COLUMN =
      FAMILY.formula(
          "quotient",
          on(2, INT, LONG),
          a -> {
            Value x = a[0].toLong().abs();
            Value y = a[1].toLong().abs();
            // Rounding to nearest gives the quotient or one more; a negative remainder tells which.
            Value near = Doubles.toSmall(Doubles.fromSmall(x).div(Doubles.fromSmall(y)));
            Value quotient = near.sub(x.sub(near.mul(y)).ushr(63));
            return a[0].lane() == INT
                ? signed(quotient.toInt(), a[0], a[1])
                : signed(quotient, a[0], a[1]).unsureIf(x.or(y).exceeds(52));
          });

  /** The dividend, the divisor and their quotient. */
  private static final Formula REST =
      FAMILY.formula("remainder", on(3, INT, LONG), a -> Result.of(a[0].sub(a[2].mul(a[1]))));

  /**
   * Spark turns a negative remainder r into {@code (r + n) % n}. That is {@code r + n} for a
   * positive n, and r again for a negative one unless the sum overflows.
   */
  private static final Formula POSITIVE_REST =
      FAMILY.formula(
          "pmod",
          on(3, INT, LONG),
          a -> {
            Value rest = a[0].sub(a[2].mul(a[1]));
            return Result.of(rest.add(rest.sign().and(a[1].max(a[1].of(0)))))
                .unsureIf(rest.and(a[1]).and(rest.add(a[1]).not()).lt(0));
          });

  /** The least value divided by -1: the only negative quotient of two negative numbers. */
  private static final Formula OVERFLOWS =
      FAMILY.formula(
          "quotient_overflows", on(3, LONG), a -> Result.of(a[0].and(a[1]).and(a[2]).lt(0)));

  /** Fails only for a zero divisor; the least value divided by -1 wraps. */
  public static final Fallible QUOTIENT =
      FAMILY.fallible("quotient", 3, Family.typing(BY_COLUMN), Division::quotient);

  /** Fails for the least value divided by -1 too. */
  public static final Fallible EXACT_QUOTIENT =
      FAMILY.fallible(
          "exact_quotient",
          3,
          Family.typing(BY_COLUMN),
          (context, a) -> {
            Result quotient = quotient(context, a);
            return quotient.invalidIf(
                context.call(OVERFLOWS, a[0], a[1], quotient.value()).value());
          });

  public static final Fallible REMAINDER = rest("remainder", REST);
  public static final Fallible PMOD = rest("pmod", POSITIVE_REST);

  private Division() {}

  private static Fallible rest(String name, Formula formula) {
    return FAMILY.fallible(name, 3, Family.typing(BY_COLUMN), afterQuotient(formula));
  }

  /** Divides, and then applies a formula to the dividend, the divisor and their quotient. */
  static Family.Computation afterQuotient(Formula formula) {
    return (context, a) -> {
      Result quotient = quotient(context, a);
      return context
          .call(formula, a[0], a[1], quotient.value())
          .invalidIf(quotient.invalid())
          .unsureIf(quotient.unsure());
    };
  }

  private static Result quotient(Context context, Value[] a) {
    if (a[1].op() != Op.SCALAR) {
      return context.call(BY_COLUMN, a);
    }
    Lane lane = a[1].lane();
    Value multiplier = context.derive(a[1], lane, lane == INT ? INT_MULTIPLIER : LONG_MULTIPLIER);
    return context.call(BY_SLOT, a[0], a[1], multiplier, context.derive(a[1], lane, SHIFT));
  }

  private static Result signed(Value magnitude, Value dividend, Value divisor) {
    return Result.of(magnitude.withSign(dividend.xor(divisor).sign())).invalidIf(divisor.eq(0));
  }
}
