package dev.kindling.kernels.shape;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Function;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Turns terms into a shape. Give it the gates first, in order, and then the outputs. */
public final class ShapeBuilder {
  /** A subtree's identity: its arguments are node indices, and literals by value. */
  private record Subtree(Function function, List<Object> arguments) {}

  private final List<Node> nodes = new ArrayList<>();
  private final List<Shape.Gate> gates = new ArrayList<>();
  private final List<Integer> outputs = new ArrayList<>();
  private final List<Long> slots = new ArrayList<>();
  private final List<Integer> sources = new ArrayList<>();
  private final Map<Object, Integer> known = new HashMap<>();
  private final IdentityHashMap<Term, Integer> visited = new IdentityHashMap<>();

  /** Only rows for which the condition is true go on. */
  public ShapeBuilder keep(Term condition) {
    if (condition.lane() != Lane.BOOL) {
      throw new IllegalArgumentException("a condition must be a boolean");
    }
    gates.add(new Shape.Gate(node(condition), true));
    return this;
  }

  /** Flags the rows that have come this far and for which the term needs Spark. */
  public ShapeBuilder check(Term term) {
    gates.add(new Shape.Gate(node(term), false));
    return this;
  }

  public ShapeBuilder output(Term term) {
    outputs.add(node(term));
    return this;
  }

  public BoundShape build() {
    Shape shape = new Shape(List.copyOf(nodes), List.copyOf(gates), List.copyOf(outputs));
    return new BoundShape(shape, List.copyOf(slots), List.copyOf(sources));
  }

  private int node(Term term) {
    return switch (term) {
      case Term.Literal literal -> {
        slots.add(literal.bits());
        yield add(new Node.Slot(literal.lane(), slots.size() - 1));
      }
      case Term.Null none -> known.computeIfAbsent(none, _ -> add(new Node.Null(none.lane())));
      case Term.Column column ->
          known.computeIfAbsent(
              column,
              _ -> {
                sources.add(column.source());
                return add(new Node.Column(column.lane(), sources.size() - 1));
              });
      case Term.Apply apply -> {
        Integer index = visited.get(apply);
        if (index == null) {
          index = apply(apply);
          visited.put(apply, index);
        }
        yield index;
      }
    };
  }

  /** Literals get their slots only once the subtree around them is known to be new. */
  private int apply(Term.Apply apply) {
    List<Object> identity = new ArrayList<>(apply.arguments.size());
    for (Term argument : apply.arguments) {
      identity.add(argument instanceof Term.Literal ? argument : node(argument));
    }
    return known.computeIfAbsent(
        new Subtree(apply.function, identity),
        _ -> {
          List<Integer> arguments = new ArrayList<>(identity.size());
          for (Object argument : identity) {
            arguments.add(argument instanceof Term literal ? node(literal) : (Integer) argument);
          }
          return add(new Node.Apply(apply.lane(), apply.function, arguments));
        });
  }

  private int add(Node node) {
    nodes.add(node);
    return nodes.size() - 1;
  }
}
