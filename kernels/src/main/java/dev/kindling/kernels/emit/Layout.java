package dev.kindling.kernels.emit;

import dev.kindling.kernels.lanes.Op;
import dev.kindling.kernels.lanes.Value;
import dev.kindling.kernels.run.Call;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns groups of operations into the different loops among them, and a call for each group. */
final class Layout {
  final List<Loop> loops = new ArrayList<>();

  /** For each loop, the node behind each instruction, in the first group that has that loop. */
  final List<int[]> lines = new ArrayList<>();

  final List<Call> calls = new ArrayList<>();

  private final Map<Loop, Integer> known = new HashMap<>();
  private final int[] lastGroupToRead;

  /** Each value's instruction in the group at hand, if its entry in {@link #seenIn} says so. */
  private final int[] instructionOf;

  private final int[] seenIn;

  Layout(List<List<Value>> groups, List<Value> results) {
    int values = results.getFirst().graph().size();
    lastGroupToRead = new int[values];
    instructionOf = new int[values];
    seenIn = new int[values];
    Arrays.fill(seenIn, -1);
    for (int group = 0; group < groups.size(); group++) {
      for (Value value : groups.get(group)) {
        for (int i = 0; i < value.arity(); i++) {
          lastGroupToRead[value.operand(i).id()] = group;
        }
      }
    }
    results.forEach(result -> lastGroupToRead[result.id()] = Integer.MAX_VALUE);
    for (List<Value> group : groups) {
      if (!group.isEmpty() && group.getFirst().op() == Op.LOOKUP) {
        calls.add(Call.lookup(group.getFirst()));
      } else {
        new Extraction().add(group);
      }
    }
  }

  private final class Extraction {
    private final int group = calls.size();
    private final List<Loop.Instruction> code = new ArrayList<>();
    private final List<Value> reads = new ArrayList<>();
    private final List<Value> scalars = new ArrayList<>();
    private int[] nodes = new int[64];

    void add(List<Value> values) {
      List<Value> writes = new ArrayList<>();
      List<Integer> stores = new ArrayList<>();
      for (Value value : values) {
        int a = operand(value, 0);
        int b = operand(value, 1);
        int c = operand(value, 2);
        append(value, new Loop.Instruction(value.op(), value.lane(), a, b, c, 0), value.node());
        if (lastGroupToRead[value.id()] > group) {
          writes.add(value);
          stores.add(code.size() - 1);
        }
      }
      Loop loop = new Loop(code, stores);
      Integer index = known.putIfAbsent(loop, loops.size());
      if (index == null) {
        index = loops.size();
        loops.add(loop);
        lines.add(nodes);
      }
      calls.add(new Call(index, reads, writes, scalars));
    }

    private int operand(Value user, int position) {
      if (position >= user.arity()) {
        return -1;
      }
      Value value = user.operand(position);
      if (seenIn[value.id()] != group) {
        Op op = value.op().isLeaf() ? value.op() : Op.INPUT;
        long immediate = value.immediate();
        if (op != Op.CONSTANT) {
          List<Value> parameters = op == Op.SCALAR ? scalars : reads;
          immediate = parameters.size();
          parameters.add(value);
        }
        append(value, new Loop.Instruction(op, value.lane(), -1, -1, -1, immediate), user.node());
      }
      return instructionOf[value.id()];
    }

    private void append(Value value, Loop.Instruction instruction, int node) {
      if (code.size() == nodes.length) {
        nodes = Arrays.copyOf(nodes, 2 * nodes.length);
      }
      seenIn[value.id()] = group;
      instructionOf[value.id()] = code.size();
      nodes[code.size()] = node;
      code.add(instruction);
    }
  }
}
