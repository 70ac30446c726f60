package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.BOOL;
import static dev.kindling.kernels.data.Lane.DOUBLE;
import static dev.kindling.kernels.data.Lane.INT;
import static dev.kindling.kernels.data.Lane.LONG;
import static dev.kindling.kernels.function.Formula.on;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Formula.Result;
import dev.kindling.kernels.lanes.Value;
import java.util.List;

/** Comparisons in Spark's order: NaN equals itself and is above all else, and -0.0 equals 0.0. */
public final class Comparisons {
  static final Family FAMILY = new Family();

  private static final Formula EQUAL =
      FAMILY.formula(
          "equal",
          on(2, INT, LONG, DOUBLE),
          a -> Result.of(a[0].eq(a[1]).or(isNaN(a[0]).and(isNaN(a[1])))));

  private static final Formula LESS =
      FAMILY.formula(
          "less",
          on(2, INT, LONG, DOUBLE),
          a -> Result.of(a[0].lt(a[1]).or(isNaN(a[0]).not().and(isNaN(a[1])))));

  public static final Function EQ = comparison("eq", Comparisons::equal);
  public static final Function LT = comparison("lt", Comparisons::less);
  public static final Function GT = comparison("gt", (c, x, y) -> less(c, y, x));
  public static final Function LE = comparison("le", (c, x, y) -> less(c, y, x).not());
  public static final Function GE = comparison("ge", (c, x, y) -> less(c, x, y).not());

  /** {@code <=>}: two nulls are equal, and the result is never null. */
  public static final Function SAME =
      FAMILY.function(
          "same",
          1,
          Family.test(2),
          (context, arguments) -> {
            Cell x = arguments.get(0);
            Cell y = arguments.get(1);
            Value equal = x.valid().and(y.valid()).and(equal(context, x.value(), y.value()));
            Value same = equal.or(x.valid().or(y.valid()).not());
            return new Cell(same, same.of(-1), x.flagged().or(y.flagged()));
          });

  /** The first argument is in the list of the others: null where only a null might match. */
  public static final Function IN =
      FAMILY.function(
          "in",
          2,
          Comparisons::predicate,
          (context, arguments) -> {
            Cell probe = arguments.getFirst();
            Value found = probe.valid().of(0);
            Value allValid = probe.valid().of(-1);
            Value flagged = probe.flagged();
            for (Cell item : arguments.subList(1, arguments.size())) {
              flagged = flagged.or(item.flagged());
              found = found.or(item.valid().and(equal(context, probe.value(), item.value())));
              allValid = allValid.and(item.valid());
            }
            return new Cell(found, probe.valid().and(found.or(allValid)), flagged);
          });

  private interface Relation {
    Value holds(Context context, Value x, Value y);
  }

  private Comparisons() {}

  static Value equal(Context context, Value x, Value y) {
    return x.lane() == BOOL ? x.xor(y).not() : context.call(EQUAL, x, y).value();
  }

  static Value less(Context context, Value x, Value y) {
    return x.lane() == BOOL ? x.not().and(y) : context.call(LESS, x, y).value();
  }

  static Value isNaN(Value x) {
    return x.lane() == DOUBLE ? x.ne(x) : x.graph().bool(false);
  }

  private static Function comparison(String name, Relation relation) {
    return FAMILY.total(
        name, 1, Family.test(2), (c, a) -> Result.of(relation.holds(c, a[0], a[1])));
  }

  private static Lane predicate(List<Lane> lanes) {
    Family.common(lanes, 2);
    return BOOL;
  }
}
