package dev.kindling.kernels.emit;

import dev.kindling.kernels.lanes.Op;
import dev.kindling.kernels.lanes.Value;
import dev.kindling.kernels.run.Call;
import java.lang.classfile.CodeBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import jdk.incubator.vector.IntVector;

/**
 * Makes the class that computes some values.
 *
 * @param vectorBits 128, 256 or 512
 * @param groupSize the vector operations that one loop aims at
 */
public record Emitter(int vectorBits, int groupSize) {
  /** HotSpot never compiles a method longer than this. */
  public static final int JIT_LIMIT = 8000;

  /** The class-file format has no room for a method longer than this. */
  public static final int FORMAT_LIMIT = 65_535;

  /** Larger loops exhaust C2's inlining budget, and their vectors then become heap objects. */
  private static final int GROUP_SIZE = 96;

  /** For the widest vectors that this machine runs natively. */
  public static Emitter preferred() {
    return ofWidth(Math.clamp(IntVector.SPECIES_PREFERRED.vectorBitSize(), 128, 512));
  }

  public static Emitter ofWidth(int vectorBits) {
    return new Emitter(vectorBits, GROUP_SIZE);
  }

  /** Builds, measures, and builds again with smaller groups until the JIT accepts every loop. */
  public KernelClass emit(String simpleName, List<Value> results) {
    String name = "dev.kindling.emitted." + simpleName;
    List<List<Value>> groups = Groups.of(operations(results), groupSize);
    while (true) {
      Layout layout = new Layout(groups, results);
      IntPredicate tooLong;
      try {
        byte[] bytes = assemble(name, layout);
        List<KernelClass.Method> methods = Assembler.measure(bytes);
        tooLong = loop -> loop != Call.LOOKUP && methods.get(loop).bytes() > JIT_LIMIT;
        if (layout.calls.stream().mapToInt(call -> call.loop()).noneMatch(tooLong)) {
          return new KernelClass(name, bytes, methods, layout.calls);
        }
      } catch (Assembler.TooLong e) {
        tooLong = loop -> loop == e.loop;
      }
      groups = halve(groups, layout, tooLong);
    }
  }

  /** The length that the code for these values would have as a single method. */
  public int bytesInOneMethod(List<Value> results) {
    try {
      List<Value> emitted = operations(results);
      emitted.removeIf(value -> value.op() == Op.LOOKUP);
      Layout layout = new Layout(List.of(emitted), results);
      return Assembler.measure(assemble("Measured", layout)).getFirst().bytes();
    } catch (Assembler.TooLong e) {
      return e.bytes;
    }
  }

  private static List<Value> operations(List<Value> results) {
    List<Value> operations = new ArrayList<>(results.getFirst().graph().neededFor(results));
    operations.removeIf(value -> value.op().isLeaf());
    return operations;
  }

  private byte[] assemble(String name, Layout layout) throws Assembler.TooLong {
    List<BiConsumer<CodeBuilder, VectorApi>> bodies = new ArrayList<>();
    for (int i = 0; i < layout.loops.size(); i++) {
      Loop loop = layout.loops.get(i);
      int[] lines = layout.lines.get(i);
      bodies.add((code, api) -> new LoopEmitter(code, api, loop, lines).emit());
    }
    return Assembler.build(name, vectorBits, bodies);
  }

  private static List<List<Value>> halve(
      List<List<Value>> groups, Layout layout, IntPredicate tooLong) {
    List<List<Value>> smaller = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      List<Value> group = groups.get(i);
      if (tooLong.test(layout.calls.get(i).loop())) {
        smaller.add(group.subList(0, group.size() / 2));
        smaller.add(group.subList(group.size() / 2, group.size()));
      } else {
        smaller.add(group);
      }
    }
    return smaller;
  }
}
