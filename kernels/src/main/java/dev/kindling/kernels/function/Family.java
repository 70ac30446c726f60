package dev.kindling.kernels.function;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.lanes.Value;
import java.util.ArrayList;
import java.util.List;

/** Defines the functions of one file, and lists them for {@link Functions}. */
final class Family {
  /** Computes a result from arguments that are not null. */
  interface Computation {
    Formula.Result apply(Context context, Value[] arguments);
  }

  final List<Formula> formulas = new ArrayList<>();
  final List<Function> functions = new ArrayList<>();

  /** Define the most used formulas first: primitives are warmed in this order. */
  Formula formula(String name, List<List<Lane>> signatures, Formula.Body body) {
    Formula formula = new Formula(name, signatures, body);
    formulas.add(formula);
    return formula;
  }

  /** A function with its own rules for nulls. */
  Function function(String name, int cost, Function.Typing typing, Function.Body body) {
    return add(new Function(name, cost, false, typing, body));
  }

  /** A function that cannot fail, and is null where an argument is. */
  Function total(String name, int cost, List<List<Lane>> signatures, Formula.Body body) {
    Formula formula = formula(name, signatures, body);
    return total(name, cost, typing(formula), (context, a) -> context.call(formula, a));
  }

  Function total(String name, int cost, Function.Typing typing, Computation computation) {
    return strict(name, cost, OnError.WRAP, typing, computation);
  }

  /** A function that can fail, and is null where an argument is. */
  Fallible fallible(String name, int cost, List<List<Lane>> signatures, Formula.Body body) {
    Formula formula = formula(name, signatures, body);
    return fallible(name, cost, typing(formula), (context, a) -> context.call(formula, a));
  }

  Fallible fallible(String name, int cost, Function.Typing typing, Computation computation) {
    return new Fallible(
        strict(name, cost, OnError.WRAP, typing, computation),
        strict(name, cost, OnError.NULL, typing, computation),
        strict(name, cost, OnError.RAISE, typing, computation),
        strict(name, cost, OnError.DEFER, typing, computation));
  }

  static Function.Typing typing(Formula formula) {
    return lanes -> formula.overload(lanes).sample().value().lane();
  }

  /** The lane that all of at least {@code least} arguments share. */
  static Lane common(List<Lane> lanes, int least) {
    if (lanes.size() < least || lanes.stream().anyMatch(lane -> lane != lanes.getFirst())) {
      throw new IllegalArgumentException("expected " + least + " of one lane, got " + lanes);
    }
    return lanes.getFirst();
  }

  /** The lane that exactly {@code count} arguments share. */
  static Lane exactly(List<Lane> lanes, int count) {
    if (lanes.size() > count) {
      throw new IllegalArgumentException("expected " + count + " arguments, got " + lanes);
    }
    return common(lanes, count);
  }

  /** The typing of a test of {@code count} arguments of one lane. */
  static Function.Typing test(int count) {
    return lanes -> {
      exactly(lanes, count);
      return Lane.BOOL;
    };
  }

  private Function strict(
      String name, int cost, OnError onError, Function.Typing typing, Computation computation) {
    Function.Body body =
        (context, arguments) -> {
          Value[] values = new Value[arguments.size()];
          Value valid = arguments.getFirst().valid();
          Value flagged = arguments.getFirst().flagged();
          for (int i = 0; i < values.length; i++) {
            values[i] = arguments.get(i).value();
            valid = valid.and(arguments.get(i).valid());
            flagged = flagged.or(arguments.get(i).flagged());
          }
          Formula.Result result = computation.apply(context, values);
          boolean flags = onError == OnError.RAISE || onError == OnError.DEFER;
          Value needsSpark = flags ? result.unsure().or(result.invalid()) : result.unsure();
          return new Cell(
              result.value(),
              onError == OnError.NULL ? valid.and(result.invalid().not()) : valid,
              flagged.or(valid.and(needsSpark)));
        };
    return add(new Function(name + onError.suffix(), cost, onError == OnError.RAISE, typing, body));
  }

  private Function add(Function function) {
    functions.add(function);
    return function;
  }
}
