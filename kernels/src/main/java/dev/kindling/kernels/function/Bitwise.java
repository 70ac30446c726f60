package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.INT;
import static dev.kindling.kernels.data.Lane.LONG;
import static dev.kindling.kernels.function.Formula.on;

import dev.kindling.kernels.function.Formula.Result;
import dev.kindling.kernels.lanes.Value;
import java.util.List;
import java.util.function.BinaryOperator;

/** Bit operations and shifts. A shift's distance is in the lane of its value. */
public final class Bitwise {
  static final Family FAMILY = new Family();

  public static final Function AND = binary("bit_and", Value::and);
  public static final Function OR = binary("bit_or", Value::or);
  public static final Function XOR = binary("bit_xor", Value::xor);
  public static final Function SHIFT_LEFT = binary("shift_left", Value::shl);
  public static final Function SHIFT_RIGHT = binary("shift_right", Value::shr);
  public static final Function SHIFT_RIGHT_UNSIGNED = binary("shift_right_unsigned", Value::ushr);

  public static final Function NOT =
      FAMILY.total("bit_not", 1, on(1, INT, LONG), a -> Result.of(a[0].not()));

  public static final Function COUNT =
      FAMILY.total("bit_count", 1, on(1, LONG), a -> Result.of(a[0].bitCount().toInt()));

  /** A value, a position, and the number of bits in the value's SQL type. */
  public static final Fallible GET =
      FAMILY.fallible(
          "bit_get",
          1,
          List.of(List.of(LONG, INT, INT)),
          a ->
              Result.of(a[0].ushr(a[1].toLong()).toInt().and(1))
                  .invalidIf(a[1].lt(0).or(a[1].lt(a[2]).not())));

  private Bitwise() {}

  private static Function binary(String name, BinaryOperator<Value> operation) {
    return FAMILY.total(name, 1, on(2, INT, LONG), a -> Result.of(operation.apply(a[0], a[1])));
  }
}
