package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.LONG;
import static dev.kindling.kernels.function.Formula.on;

import dev.kindling.kernels.function.Formula.Result;
import dev.kindling.kernels.lanes.Value;
import java.util.List;

/** Quotients of longs, rounded otherwise than towards zero. They fail for a zero divisor. */
public final class Rounding {
  static final Family FAMILY = new Family();

  /** Says where the quotient moves one further from zero. */
  private interface Rule {
    /**
     * Builds the condition.
     *
     * @param sign -1 where the exact quotient is negative, else 0
     * @param excess twice the remainder less the divisor, in magnitudes: 0 at exactly a half
     */
    Value movesAway(Value quotient, Value sign, Value rest, Value excess);
  }

  public static final Fallible FLOOR =
      quotient("floor", (_, sign, rest, _) -> rest.ne(0).and(sign.lt(0)));

  public static final Fallible HALF_UP =
      quotient("half_up", (_, _, _, excess) -> excess.lt(0).not());

  public static final Fallible CEILING =
      quotient("ceiling", (_, sign, rest, _) -> rest.ne(0).and(sign.eq(0)));

  public static final Fallible HALF_EVEN =
      quotient("half_even", (quotient, _, _, excess) -> excess.add(quotient.and(1)).gt(0));

  private Rounding() {}

  private static Fallible quotient(String mode, Rule rule) {
    Formula adjust =
        FAMILY.formula(
            "round_" + mode,
            on(3, LONG),
            a -> {
              Value sign = a[0].xor(a[1]).sign();
              Value rest = a[0].sub(a[2].mul(a[1]));
              Value away = rule.movesAway(a[2], sign, rest, rest.abs().shl(1).sub(a[1].abs()));
              return Result.of(away.choose(a[2].add(sign.or(1)), a[2]))
                  .invalidIf(a[0].and(a[1]).and(a[2]).lt(0));
            });
    return FAMILY.fallible(
        mode + "_quotient",
        3,
        lanes -> Family.typing(adjust).result(List.of(Family.exactly(lanes, 2), LONG, LONG)),
        Division.afterQuotient(adjust));
  }
}
