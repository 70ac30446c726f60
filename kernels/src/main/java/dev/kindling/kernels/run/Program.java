package dev.kindling.kernels.run;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.lanes.Op;
import dev.kindling.kernels.lanes.Value;
import dev.kindling.kernels.shape.Lowering;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A shape's calls on one tier, with a buffer assigned to every value that passes between them. */
public final class Program {
  /** What a buffer holds at the start: an input, a number in every row, or nothing yet. */
  record Buffer(Lane lane, Op origin, long immediate) {}

  record Step(Loops loops, int loop, List<Integer> buffers, List<Integer> scalars) {}

  final List<Buffer> buffers = new ArrayList<>();
  final List<Step> steps = new ArrayList<>();
  final List<Integer> results = new ArrayList<>();
  final List<Lowering.Derived> derived;

  /**
   * Assigns the buffers.
   *
   * @param targets for each call, the class that has its loop
   */
  public Program(Lowering lowering, List<Call> calls, List<Loops> targets) {
    derived = List.copyOf(lowering.derived());
    int values = lowering.results().getFirst().graph().size();
    int[] lastRead = new int[values];
    for (int i = 0; i < calls.size(); i++) {
      for (Value read : calls.get(i).reads()) {
        lastRead[read.id()] = i;
      }
    }
    lowering.results().forEach(result -> lastRead[result.id()] = Integer.MAX_VALUE);

    Allocator allocator = new Allocator(values);
    for (int i = 0; i < calls.size(); i++) {
      Call call = calls.get(i);
      List<Value> arrays = new ArrayList<>(call.reads());
      arrays.addAll(call.writes());
      steps.add(
          new Step(
              targets.get(i),
              call.loop(),
              arrays.stream().map(allocator::bufferOf).toList(),
              call.scalars().stream().map(scalar -> (int) scalar.immediate()).toList()));
      for (Value value : arrays) {
        if (lastRead[value.id()] <= i) {
          allocator.release(value);
        }
      }
    }
    lowering.results().forEach(result -> results.add(allocator.bufferOf(result)));
  }

  /** Reuses the buffers of values that nothing reads again, to keep the working set in cache. */
  private final class Allocator {
    private final int[] assigned;
    private final Map<Lane, Deque<Integer>> free = new EnumMap<>(Lane.class);

    Allocator(int values) {
      assigned = new int[values];
      Arrays.fill(assigned, -1);
    }

    int bufferOf(Value value) {
      if (assigned[value.id()] < 0) {
        Integer reused = value.op().isLeaf() ? null : pool(value).pollFirst();
        if (reused == null) {
          buffers.add(new Buffer(value.lane(), value.op(), value.immediate()));
        }
        assigned[value.id()] = reused == null ? buffers.size() - 1 : reused;
      }
      return assigned[value.id()];
    }

    void release(Value value) {
      if (!value.op().isLeaf() && assigned[value.id()] >= 0) {
        pool(value).addFirst(assigned[value.id()]);
        assigned[value.id()] = -1;
      }
    }

    private Deque<Integer> pool(Value value) {
      return free.computeIfAbsent(value.lane(), _ -> new ArrayDeque<>());
    }
  }
}
