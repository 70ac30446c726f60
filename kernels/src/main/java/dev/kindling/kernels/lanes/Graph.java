package dev.kindling.kernels.lanes;

import dev.kindling.kernels.data.Lane;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes {@link Value}s. Asking twice for the same operation on the same operands gives one. */
public final class Graph {
  private final List<Value> values = new ArrayList<>();
  private final Map<Value, Value> known = new HashMap<>(256);
  private int node;
  private int root;

  public Value input(Lane lane, int index) {
    return make(Op.INPUT, lane, index);
  }

  public Value scalar(Lane lane, int index) {
    return make(Op.SCALAR, lane, index);
  }

  /** A constant: -1 or 0 for a boolean, and the raw bits for a double. */
  public Value constant(Lane lane, long bits) {
    return make(Op.CONSTANT, lane, lane == Lane.INT ? (int) bits : bits);
  }

  public Value bool(boolean value) {
    return constant(Lane.BOOL, value ? -1 : 0);
  }

  /** One result of the numbered formula, which is left whole. */
  public Value result(int formula, List<Value> arguments, int index, Lane lane) {
    Value call = make(Op.CALL, Lane.BOOL, formula, arguments.toArray(Value[]::new));
    return make(Op.RESULT, lane, index, call);
  }

  /** Credits the values made from now on to a node of the shape. */
  public void enterNode(int index) {
    node = index;
  }

  /** Marks the start of the next conjunct or output: the best place to start another loop. */
  public void enterRoot() {
    root++;
  }

  /** The number of values made; every {@link Value#id} is below it. */
  public int size() {
    return values.size();
  }

  /** The values that the results depend on, operands first. */
  public List<Value> neededFor(List<Value> results) {
    boolean[] needed = new boolean[values.size()];
    results.forEach(result -> needed[result.id()] = true);
    List<Value> found = new ArrayList<>(needed.length);
    for (int id = needed.length - 1; id >= 0; id--) {
      if (needed[id]) {
        Value value = values.get(id);
        found.add(value);
        for (int i = 0; i < value.arity(); i++) {
          needed[value.operand(i).id()] = true;
        }
      }
    }
    return found.reversed();
  }

  Value make(Op op, Lane lane, long immediate, Value... operands) {
    Value value = new Value(this, values.size(), node, root, op, lane, immediate, operands);
    Value earlier = known.putIfAbsent(value, value);
    if (earlier != null) {
      return earlier;
    }
    values.add(value);
    return value;
  }
}
