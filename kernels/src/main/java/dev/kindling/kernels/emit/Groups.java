package dev.kindling.kernels.emit;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.lanes.Op;
import dev.kindling.kernels.lanes.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a shape's operations into groups, one for each loop. Values that cross a cut go through an
 * array, so cuts fall between outputs where they can, and else between functions.
 */
final class Groups {
  /** A run of int operations this long gets its own loop rather than run at half width. */
  private static final int WORTH_FULL_WIDTH = 16;

  private final int budget;
  private final List<List<Value>> groups = new ArrayList<>();
  private List<Value> current = new ArrayList<>();
  private int weight;
  private boolean wide;

  private Groups(int budget) {
    this.budget = budget;
  }

  /** Groups of about {@code budget} vector operations each. */
  static List<List<Value>> of(List<Value> operations, int budget) {
    Groups cutter = new Groups(budget);
    for (List<Value> root : runs(operations, true)) {
      cutter.cutIf(cutter.weight + weigh(root) > budget);
      runs(root, false).forEach(cutter::addNode);
    }
    cutter.cutIf(true);
    return cutter.groups;
  }

  private void addNode(List<Value> node) {
    int added = weigh(node);
    boolean nodeIsWide = isWide(node);
    cutIf(weight + added > budget);
    cutIf(wide != nodeIsWide && (wide ? added : weight) >= WORTH_FULL_WIDTH);
    for (Value value : node) {
      boolean alone = value.op() == Op.LOOKUP;
      cutIf(weight > budget || alone);
      current.add(value);
      weight += weigh(value);
      wide |= nodeIsWide;
      cutIf(alone);
    }
  }

  private void cutIf(boolean condition) {
    if (condition && !current.isEmpty()) {
      groups.add(current);
      current = new ArrayList<>();
      weight = 0;
      wide = false;
    }
  }

  /** The stretches that belong to one root, or to one node. */
  private static List<List<Value>> runs(List<Value> values, boolean byRoot) {
    List<List<Value>> runs = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= values.size(); end++) {
      Value first = values.get(start);
      if (end == values.size()
          || (byRoot
              ? values.get(end).root() != first.root()
              : values.get(end).node() != first.node())) {
        runs.add(values.subList(start, end));
        start = end;
      }
    }
    return runs;
  }

  private static boolean isWide(List<Value> values) {
    for (Value value : values) {
      if (isWide(value.lane()) || isWide(value.operand(0).lane())) {
        return true;
      }
    }
    return false;
  }

  private static boolean isWide(Lane lane) {
    return lane == Lane.LONG || lane == Lane.DOUBLE;
  }

  private static int weigh(List<Value> values) {
    int total = 0;
    for (Value value : values) {
      total += weigh(value);
    }
    return total;
  }

  /**
   * The Vector API calls behind an operation, which is what fills C2's inlining budget. Loads and
   * broadcasts count too: they are most of a list of cheap outputs.
   */
  private static int weigh(Value value) {
    if (value.lane() == Lane.BOOL && value.operand(0).lane() == Lane.BOOL) {
      return 0;
    }
    int calls = value.op() == Op.MUL_HIGH ? 12 : value.op() == Op.BLEND ? 2 : 1;
    for (int i = 0; i < value.arity(); i++) {
      Op source = value.operand(i).op();
      calls += source == Op.INPUT ? 2 : source == Op.SCALAR ? 1 : 0;
    }
    return calls;
  }
}
