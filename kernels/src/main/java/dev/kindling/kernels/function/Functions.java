package dev.kindling.kernels.function;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Every function and formula. A new family is one more entry here. */
public final class Functions {
  /** Most used first. */
  private static final List<Family> FAMILIES =
      List.of(
          Comparisons.FAMILY,
          Conditionals.FAMILY,
          Integers.FAMILY,
          Dates.FAMILY,
          Division.FAMILY,
          Doubles.FAMILY,
          Rounding.FAMILY,
          Conversions.FAMILY,
          Timestamps.FAMILY,
          Bitwise.FAMILY);

  private static final Map<String, Function> BY_NAME =
      FAMILIES.stream()
          .flatMap(family -> family.functions.stream())
          .collect(toUnmodifiableMap(Function::name, function -> function));

  private Functions() {}

  public static Function named(String name) {
    Function function = BY_NAME.get(name);
    if (function == null) {
      throw new IllegalArgumentException("unknown function " + name);
    }
    return function;
  }

  public static Collection<Function> all() {
    return BY_NAME.values();
  }

  /** What the primitives tier needs a class for, most used first. */
  public static List<Formula.Overload> overloads() {
    return FAMILIES.stream()
        .flatMap(family -> family.formulas.stream())
        .flatMap(formula -> formula.overloads().stream())
        .toList();
  }
}
