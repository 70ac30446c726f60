package dev.kindling.kernels.function;

import static dev.kindling.kernels.data.Lane.DOUBLE;
import static dev.kindling.kernels.data.Lane.LONG;
import static dev.kindling.kernels.function.Definitions.bool;
import static dev.kindling.kernels.function.Definitions.failUnless;
import static dev.kindling.kernels.function.Definitions.fallible;
import static dev.kindling.kernels.function.Definitions.real;
import static dev.kindling.kernels.function.Definitions.strict;
import static java.lang.Double.doubleToLongBits;
import static java.lang.Double.longBitsToDouble;
import static java.util.Collections.nCopies;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Definitions.Definition;
import dev.kindling.kernels.function.Definitions.Oracle;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The {@link Definitions} of rounding and of the conversions between kinds of numbers. */
final class NumberDefinitions {
  private static final List<Long> POWERS =
      DoubleStream.of(1, 10, 100, 1e4, 1e18).mapToObj(Double::doubleToLongBits).toList();

  private NumberDefinitions() {}

  static void define() {
    fallible(
        Integers.WITHIN,
        nCopies(3, LONG),
        a -> failUnless(a[1] <= a[0] && a[0] <= a[2], a[0]),
        _ -> true);
    quotient(Rounding.FLOOR, RoundingMode.FLOOR);
    quotient(Rounding.CEILING, RoundingMode.CEILING);
    quotient(Rounding.HALF_UP, RoundingMode.HALF_UP);
    quotient(Rounding.HALF_EVEN, RoundingMode.HALF_EVEN);
    doubles();
    conversions();
  }

  private static void quotient(Fallible function, RoundingMode mode) {
    fallible(
        function,
        nCopies(2, LONG),
        a -> BigDecimal.valueOf(a[0]).divide(BigDecimal.valueOf(a[1]), 0, mode).longValueExact(),
        a -> Stream.of(a).allMatch(x -> -(1L << 52) < x && x < 1L << 52));
  }

  private static void doubles() {
    List<Lane> one = List.of(DOUBLE);
    strict(Doubles.SQRT, one, real((x, _) -> Math.sqrt(x)));
    strict(Doubles.RINT, one, real((x, _) -> Math.rint(x)));
    strict(Doubles.FLOOR, one, real((x, _) -> Math.floor(x)));
    strict(Doubles.NORMALIZE, one, real((x, _) -> x == 0 ? 0 : x));
    strict(Doubles.IS_NAN, one, a -> bool(Double.isNaN(at(a, 0))));
    Oracle remainder = real((x, y) -> x % y);
    fallible(
        Doubles.REMAINDER,
        nCopies(2, DOUBLE),
        a -> failUnless(at(a, 1) != 0, remainder.apply(a)),
        a -> Math.abs(at(a, 0) / at(a, 1)) < 1e15 && Double.isFinite(at(a, 1)));
  }

  private static void conversions() {
    List<Lane> one = List.of(DOUBLE);
    strict(Conversions.TO_FLOAT, one, real((x, _) -> (float) x));
    strict(Conversions.LONG_TO_FLOAT, List.of(LONG), a -> doubleToLongBits(a[0].floatValue()));
    strict(Conversions.TO_LONG.wrapping(), one, a -> (long) at(a, 0));
    strict(Conversions.TO_INT.wrapping(), one, a -> (long) (int) at(a, 0));
    fallible(
        Conversions.TO_LONG,
        one,
        a -> failUnless(Math.abs(at(a, 0)) <= 0x1p63, (long) at(a, 0)),
        _ -> true);
    fallible(
        Conversions.TO_INT,
        one,
        a -> failUnless(at(a, 0) > -0x1p31 - 1 && at(a, 0) < 0x1p31, (int) at(a, 0)),
        _ -> true);
    fromDecimal(Conversions.DECIMAL_TO_DOUBLE, BigDecimal::doubleValue, 1L << 53);
    fromDecimal(Conversions.DECIMAL_TO_FLOAT, BigDecimal::floatValue, 1L << 24);
    toDecimal(Conversions.TO_DECIMAL_HALF_UP, RoundingMode.HALF_UP);
    toDecimal(Conversions.TO_DECIMAL_HALF_EVEN, RoundingMode.HALF_EVEN);
  }

  private static void fromDecimal(Function function, ToDoubleFunction<BigDecimal> cast, long sure) {
    Definitions.LAST_ARGUMENT.put(function, POWERS);
    Oracle oracle = a -> doubleToLongBits(cast.applyAsDouble(BigDecimal.valueOf(a[0], scale(a))));
    Definitions.ALL.add(
        new Definition(
            function,
            List.of(LONG, DOUBLE),
            Definitions.nulls(oracle),
            a -> -sure < a[0] && a[0] < sure));
  }

  private static void toDecimal(Fallible function, RoundingMode mode) {
    Definitions.LAST_ARGUMENT.put(function.raising(), POWERS);
    Definitions.LAST_ARGUMENT.put(function.nulling(), POWERS);
    fallible(
        function,
        nCopies(2, DOUBLE),
        a -> {
          failUnless(Double.isFinite(at(a, 0)), 0);
          return BigDecimal.valueOf(at(a, 0)).setScale(scale(a), mode).unscaledValue().longValue();
        },
        a -> Math.abs(at(a, 0) * at(a, 1)) < 1e14);
  }

  private static int scale(Long[] a) {
    return (int) Math.round(Math.log10(at(a, 1)));
  }

  private static double at(Long[] arguments, int index) {
    return longBitsToDouble(arguments[index]);
  }
}
