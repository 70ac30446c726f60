package dev.kindling.kernels.shape;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Function;
import java.util.ArrayList;
import java.util.List;

/** An expression with its real columns and constants, before it becomes part of a shape. */
public sealed interface Term {
  Lane lane();

  /** Whether Spark can raise an error while it evaluates this. */
  default boolean raises() {
    return false;
  }

  /** The longest chain of functions. */
  default int depth() {
    return 0;
  }

  /** The functions and leaves, a shared subtree counted each time, up to the greatest int. */
  default int size() {
    return 1;
  }

  /** A column, by any number that the caller knows it by. */
  record Column(Lane lane, int source) implements Term {}

  /** A constant: -1 or 0 for a boolean, and the raw bits for a double. */
  record Literal(Lane lane, long bits) implements Term {}

  record Null(Lane lane) implements Term {}

  /** A function of other terms. Compared by identity, so that shared subtrees cost nothing. */
  final class Apply implements Term {
    final Function function;
    final List<Term> arguments;
    private final Lane lane;
    private final boolean raises;
    private final int depth;
    private final int size;

    private Apply(Function function, List<Term> arguments) {
      List<Lane> lanes = new ArrayList<>(arguments.size());
      boolean anyRaises = function.raises();
      int deepest = 0;
      long total = 1;
      for (Term argument : arguments) {
        lanes.add(argument.lane());
        anyRaises |= argument.raises();
        deepest = Math.max(deepest, argument.depth());
        total += argument.size();
      }
      this.function = function;
      this.arguments = arguments;
      this.lane = function.result(lanes);
      this.raises = anyRaises;
      this.depth = deepest + 1;
      this.size = Math.clamp(total, 1, Integer.MAX_VALUE);
    }

    @Override
    public Lane lane() {
      return lane;
    }

    @Override
    public boolean raises() {
      return raises;
    }

    @Override
    public int depth() {
      return depth;
    }

    @Override
    public int size() {
      return size;
    }
  }

  /** The deepest term: building a shape recurses. */
  int MAX_DEPTH = 1000;

  /** Throws {@link IllegalArgumentException} for arguments that the function does not take. */
  static Term apply(Function function, List<Term> arguments) {
    Term term = new Apply(function, arguments);
    if (term.depth() > MAX_DEPTH) {
      throw new IllegalArgumentException("functions are nested more than " + MAX_DEPTH + " deep");
    }
    return term;
  }

  static Term apply(Function function, Term... arguments) {
    return apply(function, List.of(arguments));
  }

  static Term of(int value) {
    return new Literal(Lane.INT, value);
  }

  static Term of(long value) {
    return new Literal(Lane.LONG, value);
  }

  static Term of(boolean value) {
    return new Literal(Lane.BOOL, value ? -1 : 0);
  }

  static Term of(double value) {
    return new Literal(Lane.DOUBLE, Double.doubleToRawLongBits(value));
  }
}
