package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.BOOL;
import static dev.kindling.kernels.data.Lane.DOUBLE;
import static dev.kindling.kernels.data.Lane.INT;
import static dev.kindling.kernels.data.Lane.LONG;
import static dev.kindling.kernels.function.Formula.on;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Formula.Result;
import dev.kindling.kernels.lanes.Op;
import dev.kindling.kernels.lanes.Value;
import java.util.List;

/** Three-valued logic, null tests, and functions that pick one of their arguments. */
public final class Conditionals {
  static final Family FAMILY = new Family();

  private static final Formula CHOOSE =
      FAMILY.formula(
          "choose",
          List.of(
              List.of(BOOL, INT, INT), List.of(BOOL, LONG, LONG), List.of(BOOL, DOUBLE, DOUBLE)),
          a -> Result.of(a[0].choose(a[1], a[2])));
  private static final Formula MAX =
      FAMILY.formula("max", on(2, INT, LONG), a -> Result.of(a[0].max(a[1])));
  private static final Formula MIN =
      FAMILY.formula("min", on(2, INT, LONG), a -> Result.of(a[0].min(a[1])));

  public static final Function NOT =
      FAMILY.total("not", 0, Conditionals::booleans, (_, a) -> Result.of(a[0].not()));

  public static final Function AND =
      fold(
          "and",
          Conditionals::booleans,
          (_, x, y) ->
              new Cell(
                  x.value().and(y.value()),
                  x.valid().and(y.valid()).or(x.isFalse()).or(y.isFalse()),
                  x.flagged().or(x.isFalse().not().and(y.flagged()))));

  public static final Function OR =
      fold(
          "or",
          Conditionals::booleans,
          (_, x, y) ->
              new Cell(
                  x.value().or(y.value()),
                  x.valid().and(y.valid()).or(x.isTrue()).or(y.isTrue()),
                  x.flagged().or(x.isTrue().not().and(y.flagged()))));

  public static final Function IS_NULL = nullTest("is_null", false);
  public static final Function IS_NOT_NULL = nullTest("is_not_null", true);

  /** A condition, the value where it is true, and the value elsewhere. */
  public static final Function IF =
      FAMILY.function(
          "if",
          2,
          lanes -> {
            booleans(lanes.stream().limit(1).toList());
            return Family.exactly(lanes.subList(1, lanes.size()), 2);
          },
          (context, arguments) -> {
            Value taken = arguments.get(0).isTrue();
            Cell x = arguments.get(1);
            Cell y = arguments.get(2);
            return new Cell(
                choose(context, taken, x.value(), y.value()),
                taken.choose(x.valid(), y.valid()),
                arguments.get(0).flagged().or(taken.choose(x.flagged(), y.flagged())));
          });

  public static final Function COALESCE =
      fold(
          "coalesce",
          lanes -> Family.common(lanes, 1),
          (context, x, y) ->
              new Cell(
                  choose(context, x.valid(), x.value(), y.value()),
                  x.valid().or(y.valid()),
                  x.flagged().or(x.valid().not().and(y.flagged()))));

  public static final Function GREATEST = extreme("greatest", true);
  public static final Function LEAST = extreme("least", false);

  private interface Step {
    Cell apply(Context context, Cell x, Cell y);
  }

  private Conditionals() {}

  static Value choose(Context context, Value condition, Value then, Value otherwise) {
    boolean needsLanes = then.lane() != BOOL && condition.op() != Op.CONSTANT;
    return needsLanes
        ? context.call(CHOOSE, condition, then, otherwise).value()
        : condition.choose(then, otherwise);
  }

  /** Skips nulls. Of two that compare equal, such as 0.0 and -0.0, the earlier stays. */
  private static Function extreme(String name, boolean greatest) {
    return fold(
        name,
        lanes -> Family.common(lanes, 2),
        (context, x, y) -> {
          boolean nullTogether = x.valid().equals(y.valid());
          Value a = nullTogether ? x.value() : choose(context, x.valid(), x.value(), y.value());
          Value b = nullTogether ? y.value() : choose(context, y.valid(), y.value(), x.value());
          Value value =
              switch (a.lane()) {
                case INT, LONG -> context.call(greatest ? MAX : MIN, a, b).value();
                case BOOL, DOUBLE ->
                    choose(
                        context,
                        Comparisons.less(context, greatest ? a : b, greatest ? b : a),
                        b,
                        a);
              };
          return new Cell(value, x.valid().or(y.valid()), x.flagged().or(y.flagged()));
        });
  }

  private static Function fold(String name, Function.Typing typing, Step step) {
    return FAMILY.function(
        name,
        1,
        typing,
        (context, arguments) -> {
          Cell result = arguments.getFirst();
          for (Cell next : arguments.subList(1, arguments.size())) {
            result = step.apply(context, result, next);
          }
          return result;
        });
  }

  private static Function nullTest(String name, boolean wanted) {
    return FAMILY.function(
        name,
        0,
        Family.test(1),
        (_, arguments) -> {
          Value valid = arguments.getFirst().valid();
          return new Cell(
              wanted ? valid : valid.not(), valid.of(-1), arguments.getFirst().flagged());
        });
  }

  private static Lane booleans(List<Lane> lanes) {
    if (Family.common(lanes, 1) != BOOL) {
      throw new IllegalArgumentException("expected booleans, got " + lanes);
    }
    return BOOL;
  }
}
