package dev.kindling.kernels;

import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.emit.Emitter;
import dev.kindling.kernels.emit.KernelClass;
import dev.kindling.kernels.function.Formula;
import dev.kindling.kernels.function.Functions;
import dev.kindling.kernels.lanes.Op;
import dev.kindling.kernels.lanes.Value;
import dev.kindling.kernels.run.Call;
import dev.kindling.kernels.run.Loops;
import dev.kindling.kernels.run.Program;
import dev.kindling.kernels.run.WordLoops;
import dev.kindling.kernels.shape.Lowering;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One small class for each formula, and chains of them that run any shape with no new class. */
final class Primitives {
  /** A formula's class. It is emitted when first needed. */
  static final class Primitive extends WarmUp {
    private record Loaded(Loops loops, Call call) {}

    private final Formula.Overload formula;
    private final Supplier<Loaded> loaded;

    private Primitive(Formula.Overload formula, Emitter emitter) {
      this.formula = formula;
      this.loaded =
          new Lazy<>(
              () -> {
                KernelClass emitted =
                    emitter.emit("Primitive_" + formula.name(), formula.sample().parts());
                return new Loaded(emitted.load(), emitted.calls().getFirst());
              });
    }

    @Override
    List<IntConsumer> loops() {
      Call call = loaded.get().call();
      Loops loops = loaded.get().loops();
      Object[] arrays =
          Stream.concat(call.reads().stream(), call.writes().stream())
              .map(value -> Block.newArray(value.lane()))
              .toArray();
      long[] scalars = {};
      return List.of(rows -> loops.run(0, arrays, scalars, rows));
    }

    /** Its own call, with the caller's values in place of the formula's. */
    private Call callFor(Value site, int index) {
      Call own = loaded.get().call();
      List<Value> arguments = new ArrayList<>();
      for (int i = 0; i < site.arity(); i++) {
        arguments.add(site.operand(i));
      }
      List<Value> parts = formula.sample().parts();
      return new Call(
          0,
          own.reads().stream().map(input -> arguments.get((int) input.immediate())).toList(),
          own.writes().stream()
              .map(part -> site.graph().result(index, arguments, parts.indexOf(part), part.lane()))
              .toList(),
          List.of());
    }

    @Override
    public String toString() {
      return "the primitive " + formula.name();
    }
  }

  private final Map<Formula.Overload, Primitive> byFormula = new LinkedHashMap<>();

  Primitives(int vectorBits) {
    Emitter oneLoopEach = new Emitter(vectorBits, Integer.MAX_VALUE);
    Functions.overloads().forEach(f -> byFormula.put(f, new Primitive(f, oneLoopEach)));
  }

  /** Most used first. */
  Collection<Primitive> all() {
    return byFormula.values();
  }

  /** The primitives that a shape runs on. Finding them emits nothing. */
  Set<Primitive> neededBy(Lowering lowering) {
    Set<Primitive> needs = new LinkedHashSet<>();
    for (Value value : operations(lowering)) {
      if (value.op() == Op.CALL) {
        needs.add(of(lowering, value));
      }
    }
    return needs;
  }

  Program chain(Lowering lowering) {
    List<Call> calls = new ArrayList<>();
    List<Loops> targets = new ArrayList<>();
    for (Value value : operations(lowering)) {
      if (value.op() == Op.CALL) {
        Primitive primitive = of(lowering, value);
        calls.add(primitive.callFor(value, (int) value.immediate()));
        targets.add(primitive.loaded.get().loops());
      } else if (value.op() == Op.LOOKUP) {
        calls.add(Call.lookup(value));
        targets.add(WordLoops.INSTANCE);
      } else if (!value.op().isLeaf() && value.op() != Op.RESULT) {
        List<Value> reads = List.of(value.operand(0), value.operand(value.arity() - 1));
        calls.add(new Call(WordLoops.loopFor(value), reads, List.of(value), List.of()));
        targets.add(WordLoops.INSTANCE);
      }
    }
    return new Program(lowering, calls, targets);
  }

  private Primitive of(Lowering lowering, Value call) {
    return Objects.requireNonNull(byFormula.get(lowering.formula(call)));
  }

  private static List<Value> operations(Lowering lowering) {
    return lowering.results().getFirst().graph().neededFor(lowering.results());
  }
}
