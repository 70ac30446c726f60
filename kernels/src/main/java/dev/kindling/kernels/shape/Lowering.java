package dev.kindling.kernels.shape;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Cell;
import dev.kindling.kernels.function.Context;
import dev.kindling.kernels.function.Formula;
import dev.kindling.kernels.lanes.Graph;
import dev.kindling.kernels.lanes.Op;
import dev.kindling.kernels.lanes.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * A shape as lane operations. Column {@code c} is inputs {@code 2c}, its values, and {@code 2c +
 * 1}, its validity. The scalars are the slots, and then the derived numbers.
 */
public final class Lowering {
  /** A scalar computed from a slot. */
  public record Derived(int slot, LongUnaryOperator derivation) {}

  private final Graph graph = new Graph();
  private final Shape shape;
  private final int slotCount;
  private final List<Cell> cells = new ArrayList<>();
  private final List<Derived> derived = new ArrayList<>();
  private final List<Formula.Overload> calls = new ArrayList<>();
  private final List<Value> results = new ArrayList<>();

  /** With every formula written out, for one fused class. */
  public static Lowering inlined(Shape shape) {
    return new Lowering(shape, true);
  }

  /** With every formula left as a {@link Op#CALL}, for the primitives. */
  public static Lowering withCalls(Shape shape) {
    return new Lowering(shape, false);
  }

  private Lowering(Shape shape, boolean inline) {
    this.shape = shape;
    this.slotCount = shape.slotCount();
    Context context = new GraphContext(inline);
    Value selected = graph.bool(true);
    Value flagged = graph.bool(false);
    for (Shape.Gate gate : shape.gates()) {
      Cell cell = root(gate.node(), context);
      flagged = flagged.or(selected.and(cell.flagged()));
      selected = gate.filters() ? selected.and(cell.isTrue()) : selected;
    }
    for (int output : shape.outputs()) {
      Cell cell = root(output, context);
      flagged = flagged.or(selected.and(cell.flagged()));
      results.add(cell.value());
      results.add(cell.valid());
    }
    results.add(selected);
    results.add(flagged);
  }

  /** Each output's values and validity, then the rows that pass, then the rows that need Spark. */
  public List<Value> results() {
    return results;
  }

  public List<Derived> derived() {
    return derived;
  }

  /** The formula that a {@link Op#CALL} stands for. */
  public Formula.Overload formula(Value call) {
    return calls.get((int) call.immediate());
  }

  /** Nodes are numbered depth first, so a root's new nodes are those up to its own index. */
  private Cell root(int index, Context context) {
    graph.enterRoot();
    while (cells.size() <= index) {
      graph.enterNode(cells.size());
      cells.add(lower(shape.nodes().get(cells.size()), context));
    }
    return cells.get(index);
  }

  private Cell lower(Node node, Context context) {
    Value no = graph.bool(false);
    return switch (node) {
      case Node.Column(Lane lane, int ordinal) ->
          new Cell(graph.input(lane, 2 * ordinal), graph.input(Lane.BOOL, 2 * ordinal + 1), no);
      case Node.Slot(Lane lane, int index) -> new Cell(graph.scalar(lane, index), no.not(), no);
      case Node.Null(Lane lane) -> new Cell(graph.constant(lane, 0), no, no);
      case Node.Apply apply -> {
        List<Cell> arguments = new ArrayList<>(apply.arguments().size());
        apply.arguments().forEach(argument -> arguments.add(cells.get(argument)));
        yield apply.function().apply(context, arguments);
      }
    };
  }

  private final class GraphContext implements Context {
    private final boolean inline;

    GraphContext(boolean inline) {
      this.inline = inline;
    }

    @Override
    public Formula.Result call(Formula.Overload overload, Value[] arguments) {
      if (inline) {
        return overload.inline(arguments);
      }
      int formula = indexOf(calls, overload);
      List<Value> parts = new ArrayList<>();
      for (Value part : overload.sample().parts()) {
        parts.add(
            part.op() == Op.CONSTANT
                ? graph.constant(part.lane(), part.immediate())
                : graph.result(formula, List.of(arguments), parts.size(), part.lane()));
      }
      return new Formula.Result(parts.get(0), parts.get(1), parts.get(2));
    }

    @Override
    public Value derive(Value slot, Lane lane, LongUnaryOperator derivation) {
      int index = indexOf(derived, new Derived((int) slot.immediate(), derivation));
      return graph.scalar(lane, slotCount + index);
    }

    private static <T> int indexOf(List<T> list, T item) {
      if (!list.contains(item)) {
        list.add(item);
      }
      return list.indexOf(item);
    }
  }
}
