package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.BOOL;
import static dev.kindling.kernels.data.Lane.INT;
import static dev.kindling.kernels.data.Lane.LONG;
import static dev.kindling.kernels.function.Formula.on;

import dev.kindling.kernels.function.Formula.Result;
import dev.kindling.kernels.lanes.Value;

/** Integer arithmetic and casts. A tinyint or smallint is computed as an int, then narrowed. */
public final class Integers {
  static final Family FAMILY = new Family();

  public static final Fallible ADD =
      FAMILY.fallible("add", 1, on(2, INT, LONG), a -> add(a[0], a[1]));

  public static final Fallible SUBTRACT =
      FAMILY.fallible(
          "subtract",
          1,
          on(2, INT, LONG),
          a -> {
            Value difference = a[0].sub(a[1]);
            return Result.of(difference).invalidIf(a[0].xor(a[1]).and(a[0].xor(difference)).lt(0));
          });

  public static final Fallible MULTIPLY =
      FAMILY.fallible("multiply", 1, on(2, INT, LONG), a -> multiply(a[0], a[1]));

  public static final Function TO_LONG =
      FAMILY.total("to_long", 0, on(1, INT), a -> Result.of(a[0].toLong()));

  public static final Fallible TO_INT =
      FAMILY.fallible(
          "to_int",
          0,
          on(1, LONG),
          a -> Result.of(a[0].toInt()).invalidIf(a[0].sub(Integer.MIN_VALUE).exceeds(32)));

  public static final Fallible NEGATE =
      FAMILY.fallible(
          "negate",
          1,
          on(1, INT, LONG),
          a -> Result.of(a[0].neg()).invalidIf(a[0].and(a[0].neg()).lt(0)));

  public static final Fallible ABS =
      FAMILY.fallible(
          "abs", 1, on(1, INT, LONG), a -> Result.of(a[0].abs()).invalidIf(a[0].abs().lt(0)));

  private static final Formula OUTSIDE =
      FAMILY.formula("outside", on(3, LONG), a -> Result.of(a[0].lt(a[1]).or(a[2].lt(a[0]))));

  public static final Fallible TO_SHORT =
      FAMILY.fallible("to_short", 0, on(1, INT), a -> narrow(a[0], Short.SIZE));

  public static final Fallible TO_BYTE =
      FAMILY.fallible("to_byte", 0, on(1, INT), a -> narrow(a[0], Byte.SIZE));

  /** A value, and the least and the greatest that it may be. */
  public static final Fallible WITHIN =
      FAMILY.fallible(
          "within",
          1,
          lanes -> {
            Family.typing(OUTSIDE).result(lanes);
            return LONG;
          },
          (context, a) -> Result.of(a[0]).invalidIf(context.call(OUTSIDE, a).value()));

  public static final Function FROM_BOOLEAN =
      FAMILY.total(
          "from_boolean",
          1,
          on(1, BOOL),
          a ->
              Result.of(a[0].choose(a[0].graph().constant(INT, 1), a[0].graph().constant(INT, 0))));

  public static final Function TO_BOOLEAN =
      FAMILY.total(
          "to_boolean",
          1,
          Family.test(1),
          (context, a) -> Result.of(Comparisons.equal(context, a[0], a[0].of(0)).not()));

  private Integers() {}

  /** A sum overflows when its sign differs from both operands'. */
  static Result add(Value x, Value y) {
    Value sum = x.add(y);
    return Result.of(sum).invalidIf(x.xor(sum).and(y.xor(sum)).lt(0));
  }

  /** A product fits when its signed upper half only repeats the lower half's sign. */
  private static Result multiply(Value x, Value y) {
    Value low = x.mul(y);
    Value high = x.mulHigh(y).sub(x.sign().and(y)).sub(y.sign().and(x));
    return Result.of(low).invalidIf(high.ne(low.sign()));
  }

  private static Result narrow(Value x, int bits) {
    Value kept = x.shl(Integer.SIZE - bits).shr(Integer.SIZE - bits);
    return Result.of(kept).invalidIf(kept.ne(x));
  }
}
