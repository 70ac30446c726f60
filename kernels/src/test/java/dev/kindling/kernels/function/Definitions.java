package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.BOOL;
import static dev.kindling.kernels.data.Lane.DOUBLE;
import static dev.kindling.kernels.data.Lane.INT;
import static dev.kindling.kernels.data.Lane.LONG;
import static java.lang.Double.doubleToLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.util.Collections.nCopies;

import dev.kindling.kernels.data.Lane;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Every function again, in plain Java and a row at a time. */
final class Definitions {
  /** Gives the value or null, or throws {@link ArithmeticException} where Spark raises. */
  interface Oracle {
    Long apply(Long[] arguments);
  }

  /** A function on some lanes. Where it is not {@code sure}, it may leave a row to Spark. */
  record Definition(Function function, List<Lane> lanes, Oracle oracle, Predicate<Long[]> sure) {
    @Override
    public String toString() {
      return function.name() + lanes;
    }
  }

  static final Map<Function, ToLongFunction<LocalDate>> DATE_FIELDS = new LinkedHashMap<>();
  static final List<Definition> ALL = new ArrayList<>();

  /** The functions whose last argument is always one of a few constants. */
  static final Map<Function, List<Long>> LAST_ARGUMENT = new HashMap<>();

  static {
    for (Lane lane : Lane.values()) {
      comparisons(lane);
      conditionals(lane);
    }
    for (Lane lane : List.of(INT, LONG)) {
      integers(lane);
      division(lane);
      bitwise(lane);
    }
    logic();
    casts();
    doubles();
    dates();
    NumberDefinitions.define();
  }

  private Definitions() {}

  private static void comparisons(Lane lane) {
    Comparator<Long> order = order(lane);
    Map<Function, IntPredicate> relations = new LinkedHashMap<>();
    relations.put(Comparisons.EQ, c -> c == 0);
    relations.put(Comparisons.LT, c -> c < 0);
    relations.put(Comparisons.GT, c -> c > 0);
    relations.put(Comparisons.LE, c -> c <= 0);
    relations.put(Comparisons.GE, c -> c >= 0);
    relations.forEach(
        (f, holds) ->
            strict(f, nCopies(2, lane), a -> bool(holds.test(order.compare(a[0], a[1])))));
    Comparator<Long> withNulls = Comparator.nullsFirst(order);
    add(Comparisons.SAME, nCopies(2, lane), a -> bool(withNulls.compare(a[0], a[1]) == 0));
    add(
        Comparisons.IN,
        nCopies(3, lane),
        a -> {
          if (a[0] != null
              && Stream.of(a[1], a[2]).anyMatch(x -> withNulls.compare(a[0], x) == 0)) {
            return bool(true);
          }
          return hasNull(a) ? null : bool(false);
        });
  }

  private static void conditionals(Lane lane) {
    add(Conditionals.IS_NULL, List.of(lane), a -> bool(a[0] == null));
    add(Conditionals.IS_NOT_NULL, List.of(lane), a -> bool(a[0] != null));
    add(Conditionals.IF, List.of(BOOL, lane, lane), a -> bool(true).equals(a[0]) ? a[1] : a[2]);
    add(Conditionals.COALESCE, nCopies(3, lane), a -> present(a).findFirst().orElse(null));
    add(Conditionals.GREATEST, nCopies(3, lane), a -> present(a).max(order(lane)).orElse(null));
    add(Conditionals.LEAST, nCopies(3, lane), a -> present(a).min(order(lane)).orElse(null));
  }

  private static void logic() {
    strict(Conditionals.NOT, List.of(BOOL), a -> ~a[0]);
    add(Conditionals.AND, nCopies(2, BOOL), a -> decidedBy(false, a));
    add(Conditionals.OR, nCopies(2, BOOL), a -> decidedBy(true, a));
  }

  private static Long decidedBy(boolean value, Long[] a) {
    return Arrays.asList(a).contains(bool(value)) ? bool(value) : hasNull(a) ? null : bool(!value);
  }

  private static void integers(Lane lane) {
    List<Lane> two = nCopies(2, lane);
    overflowing(Integers.ADD, two, a -> a[0] + a[1], a -> Math.addExact(a[0], a[1]));
    overflowing(Integers.SUBTRACT, two, a -> a[0] - a[1], a -> Math.subtractExact(a[0], a[1]));
    overflowing(
        Integers.MULTIPLY, two, a -> a[0] * a[1], a -> Math.multiplyExact(a[0], (long) a[1]));
    overflowing(Integers.NEGATE, List.of(lane), a -> -a[0], a -> Math.negateExact(a[0]));
    overflowing(Integers.ABS, List.of(lane), a -> Math.abs(a[0]), a -> Math.absExact(a[0]));
    strict(Integers.TO_BOOLEAN, List.of(lane), a -> bool(a[0] != 0));
    strict(Doubles.FROM_INTEGER, List.of(lane), a -> doubleToLongBits(a[0].doubleValue()));
  }

  private static void division(Lane lane) {
    List<Lane> two = nCopies(2, lane);
    Predicate<Long[]> small = a -> present(a).allMatch(x -> -(1L << 52) < x && x < 1L << 52);
    fallible(Division.QUOTIENT, two, a -> wrap(lane, a[0] / a[1]), small);
    fallible(Division.REMAINDER, two, a -> a[0] % a[1], small);
    fallible(
        Division.PMOD,
        two,
        a -> a[0] % a[1] < 0 ? wrap(lane, a[0] % a[1] + a[1]) % a[1] : a[0] % a[1],
        small.and(a -> a[1] > Integer.MIN_VALUE / 2));
    if (lane == LONG) {
      fallible(Division.EXACT_QUOTIENT, two, a -> Math.divideExact(a[0], a[1]), small);
    }
  }

  private static void bitwise(Lane lane) {
    List<Lane> two = nCopies(2, lane);
    boolean ints = lane == INT;
    strict(Bitwise.AND, two, a -> a[0] & a[1]);
    strict(Bitwise.OR, two, a -> a[0] | a[1]);
    strict(Bitwise.XOR, two, a -> a[0] ^ a[1]);
    strict(Bitwise.NOT, List.of(lane), a -> ~a[0]);
    strict(Bitwise.SHIFT_LEFT, two, a -> ints ? a[0].intValue() << a[1] : a[0] << a[1]);
    strict(Bitwise.SHIFT_RIGHT, two, a -> ints ? a[0].intValue() >> a[1] : a[0] >> a[1]);
    strict(Bitwise.SHIFT_RIGHT_UNSIGNED, two, a -> ints ? a[0].intValue() >>> a[1] : a[0] >>> a[1]);
    if (!ints) {
      strict(Bitwise.COUNT, List.of(LONG), a -> (long) Long.bitCount(a[0]));
      fallible(
          Bitwise.GET,
          List.of(LONG, INT, INT),
          a -> failUnless(a[1] >= 0 && a[1] < a[2], a[0] >> a[1] & 1),
          _ -> true);
    }
  }

  private static void casts() {
    strict(Integers.TO_LONG, List.of(INT), a -> a[0]);
    strict(Integers.FROM_BOOLEAN, List.of(BOOL), a -> -a[0]);
    narrowing(Integers.TO_INT, LONG, a -> (long) a[0].intValue());
    narrowing(Integers.TO_SHORT, INT, a -> (long) a[0].shortValue());
    narrowing(Integers.TO_BYTE, INT, a -> (long) a[0].byteValue());
  }

  private static void doubles() {
    List<Lane> two = nCopies(2, DOUBLE);
    strict(Doubles.ADD, two, real((x, y) -> x + y));
    strict(Doubles.SUBTRACT, two, real((x, y) -> x - y));
    strict(Doubles.MULTIPLY, two, real((x, y) -> x * y));
    strict(Doubles.NEGATE, List.of(DOUBLE), real((x, _) -> -x));
    strict(Doubles.ABS, List.of(DOUBLE), real((x, _) -> Math.abs(x)));
    Oracle divide = real((x, y) -> x / y);
    fallible(
        Doubles.DIVIDE,
        two,
        a -> failUnless(longBitsToDouble(a[1]) != 0, divide.apply(a)),
        _ -> true);
  }

  private static void dates() {
    DATE_FIELDS.put(Dates.YEAR, LocalDate::getYear);
    DATE_FIELDS.put(Dates.MONTH, LocalDate::getMonthValue);
    DATE_FIELDS.put(Dates.DAY, LocalDate::getDayOfMonth);
    DATE_FIELDS.put(Dates.QUARTER, d -> (d.getMonthValue() + 2) / 3);
    DATE_FIELDS.put(Dates.DAY_OF_YEAR, LocalDate::getDayOfYear);
    DATE_FIELDS.put(Dates.DAY_OF_WEEK, d -> d.getDayOfWeek().plus(1).getValue());
    DATE_FIELDS.put(Dates.WEEKDAY, d -> d.getDayOfWeek().getValue() - 1);
    DATE_FIELDS.put(Dates.WEEK_OF_YEAR, d -> d.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
    DATE_FIELDS.put(Dates.YEAR_OF_WEEK, d -> d.get(IsoFields.WEEK_BASED_YEAR));
    DATE_FIELDS.put(Dates.LAST_DAY, d -> d.withDayOfMonth(d.lengthOfMonth()).toEpochDay());
    DATE_FIELDS.put(Dates.TRUNC_WEEK, d -> d.toEpochDay() - d.getDayOfWeek().getValue() + 1);
    DATE_FIELDS.put(Dates.TRUNC_MONTH, d -> d.withDayOfMonth(1).toEpochDay());
    DATE_FIELDS.put(Dates.TRUNC_YEAR, d -> d.withDayOfYear(1).toEpochDay());
    LAST_ARGUMENT.put(Dates.NEXT_DAY, LongStream.range(0, 7).boxed().toList());
    Predicate<Long[]> near = a -> Math.abs(a[0]) < 2_000_000;
    DATE_FIELDS.forEach(
        (f, field) ->
            ALL.add(
                new Definition(f, List.of(INT), nulls(a -> field.applyAsLong(date(a[0]))), near)));
    ALL.add(
        new Definition(
            Dates.NEXT_DAY,
            nCopies(2, INT),
            nulls(a -> nextDay(date(a[0]), a[1].intValue())),
            near));
    fallible(Dates.TRUNC_QUARTER, List.of(INT), a -> quarterStart(date(a[0])), near);
    fallible(
        Dates.ADD_MONTHS,
        nCopies(2, INT),
        a -> exact(INT, date(a[0]).plusMonths(a[1]).toEpochDay()),
        near.and(a -> Math.abs(a[1]) < 10_000));
    fallible(Dates.MAKE_DATE, nCopies(3, INT), Definitions::makeDate, a -> Math.abs(a[0]) < 4800);
    fallible(
        Dates.MAKE_INTERVAL,
        nCopies(2, INT),
        a -> exact(INT, exact(INT, a[0] * 12) + a[1]),
        _ -> true);
  }

  static long quarterStart(LocalDate date) {
    return LocalDate.of(date.getYear(), date.getMonth().firstMonthOfQuarter(), 1).toEpochDay();
  }

  static long nextDay(LocalDate date, int weekday) {
    return date.with(TemporalAdjusters.next(DayOfWeek.of(weekday + 1))).toEpochDay();
  }

  private static Long makeDate(Long[] a) {
    try {
      LocalDate date = LocalDate.of(a[0].intValue(), a[1].intValue(), a[2].intValue());
      return exact(INT, date.toEpochDay());
    } catch (DateTimeException e) {
      throw new ArithmeticException(e.getMessage());
    }
  }

  private static void narrowing(Fallible function, Lane from, Oracle wrapped) {
    strict(function.wrapping(), List.of(from), wrapped);
    fallible(
        function, List.of(from), a -> failUnless(wrapped.apply(a).equals(a[0]), a[0]), _ -> true);
  }

  private static void overflowing(Fallible function, List<Lane> lanes, Oracle wraps, Oracle exact) {
    strict(function.wrapping(), lanes, a -> wrap(lanes.getFirst(), wraps.apply(a)));
    fallible(function, lanes, a -> exact(lanes.getFirst(), exact.apply(a)), _ -> true);
  }

  static void fallible(Fallible function, List<Lane> lanes, Oracle oracle, Predicate<Long[]> sure) {
    Oracle nulling =
        a -> {
          try {
            return oracle.apply(a);
          } catch (ArithmeticException e) {
            return null;
          }
        };
    ALL.add(new Definition(function.raising(), lanes, nulls(oracle), sure));
    ALL.add(new Definition(function.nulling(), lanes, nulls(nulling), sure));
  }

  static void strict(Function function, List<Lane> lanes, Oracle oracle) {
    add(function, lanes, nulls(oracle));
  }

  private static void add(Function function, List<Lane> lanes, Oracle oracle) {
    ALL.add(new Definition(function, lanes, oracle, _ -> true));
  }

  static Oracle nulls(Oracle oracle) {
    return a -> hasNull(a) ? null : oracle.apply(a);
  }

  static Oracle real(DoubleBinaryOperator operator) {
    return a ->
        doubleToLongBits(
            operator.applyAsDouble(longBitsToDouble(a[0]), longBitsToDouble(a[a.length - 1])));
  }

  private static Comparator<Long> order(Lane lane) {
    return switch (lane) {
      case BOOL -> Comparator.reverseOrder();
      case INT, LONG -> Comparator.naturalOrder();
      // Adding zero turns -0.0 into 0.0.
      case DOUBLE -> Comparator.comparingDouble(bits -> longBitsToDouble(bits) + 0.0);
    };
  }

  static boolean hasNull(Long[] arguments) {
    return Arrays.asList(arguments).contains(null);
  }

  private static Stream<Long> present(Long[] arguments) {
    return Stream.of(arguments).filter(Objects::nonNull);
  }

  private static LocalDate date(long days) {
    return LocalDate.ofEpochDay(days);
  }

  static Long bool(boolean value) {
    return value ? -1L : 0L;
  }

  private static long wrap(Lane lane, long value) {
    return lane == INT ? (int) value : value;
  }

  private static long exact(Lane lane, long value) {
    return failUnless(wrap(lane, value) == value, value);
  }

  static long failUnless(boolean condition, long value) {
    if (!condition) {
      throw new ArithmeticException();
    }
    return value;
  }
}
