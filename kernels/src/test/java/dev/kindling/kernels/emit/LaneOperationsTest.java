package dev.kindling.kernels.emit;

import static dev.kindling.kernels.data.Lane.BOOL;
import static dev.kindling.kernels.data.Lane.DOUBLE;
import static dev.kindling.kernels.data.Lane.INT;
import static dev.kindling.kernels.data.Lane.LONG;
import static java.lang.Double.doubleToLongBits;
import static java.lang.Double.longBitsToDouble;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.Kernel;
import dev.kindling.kernels.Samples;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.lanes.Graph;
import dev.kindling.kernels.lanes.Op;
import dev.kindling.kernels.lanes.Value;
import dev.kindling.kernels.run.Call;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Executes every operation on every lane and kind of operand, beside a scalar interpreter. */
class LaneOperationsTest {
  private static final int ROWS = 192;
  private static final List<Lane> NUMBERS = List.of(INT, LONG, DOUBLE);
  private static final List<BinaryOperator<Value>> ARITHMETIC =
      List.of(Value::add, Value::sub, Value::mul, Value::min, Value::max, Value::eq, Value::lt);
  private static final List<BinaryOperator<Value>> LOGIC =
      List.of(Value::and, Value::or, Value::xor, (x, _) -> x.not());
  private static final List<BinaryOperator<Value>> ON_INTEGERS =
      List.of(Value::shl, Value::shr, Value::ushr, Value::mulHigh, (x, _) -> x.bitCount());

  private final Graph graph = new Graph();
  private final Random random = new Random(4);
  private final Map<Value, Column> columns = new HashMap<>();

  @ParameterizedTest
  @ValueSource(ints = {128, 256, 512})
  void everyOperationComputesWhatJavaDoes(int vectorBits) {
    Set<Op> executed = EnumSet.of(Op.CALL, Op.RESULT, Op.LOOKUP);
    for (Value result : everyOperation()) {
      KernelClass emitted = Emitter.ofWidth(vectorBits).emit("Test", List.of(result));
      for (Call call : emitted.calls()) {
        Object[] arrays =
            Stream.concat(call.reads().stream(), call.writes().stream())
                .map(value -> column(value).values())
                .toArray();
        long[] scalars = call.scalars().stream().mapToLong(s -> evaluate(s, 0)).toArray();
        emitted.load().run(call.loop(), arrays, scalars, ROWS);
      }
      long[] actual = new long[ROWS];
      long[] expected = new long[ROWS];
      for (int row = 0; row < ROWS; row++) {
        actual[row] = Kernel.get(column(result), row);
        expected[row] = evaluate(result, row);
      }
      assertThat(actual).as("%s to %s", result.op(), result.lane()).isEqualTo(expected);
      graph.neededFor(List.of(result)).forEach(value -> executed.add(value.op()));
    }
    assertThat(executed).containsExactly(Op.values());
  }

  private List<Value> everyOperation() {
    List<Value> results = new ArrayList<>();
    List<Value> booleans = new ArrayList<>(List.of(graph.input(BOOL, 0), graph.scalar(BOOL, 0)));
    for (Lane lane : NUMBERS) {
      Value x = graph.input(lane, 0);
      Value y = graph.input(lane, 1);
      List<BinaryOperator<Value>> operations = new ArrayList<>(ARITHMETIC);
      if (lane == DOUBLE) {
        operations.addAll(List.of(Value::div, (a, _) -> a.sqrt(), (a, _) -> a.doubleToBits()));
        operations.add((a, b) -> a.fma(b, a));
      } else {
        operations.addAll(LOGIC);
        operations.addAll(ON_INTEGERS);
        operations.add((a, _) -> lane == INT ? a.toLong() : a.toInt());
      }
      for (Value second : List.of(y, graph.scalar(lane, 0), x.of(7))) {
        operations.forEach(operation -> results.add(operation.apply(x, second)));
      }
      booleans.addAll(List.of(x.lt(y), x.gt(0)));
    }
    results.add(graph.input(LONG, 0).ushr(2).bitsToDouble());
    // A boolean is a bitmap or a mask of some lane, and each kind meets every other.
    for (Value first : booleans) {
      NUMBERS.forEach(
          lane -> results.add(first.choose(graph.input(lane, 0), graph.input(lane, 1))));
      booleans.forEach(second -> LOGIC.forEach(logic -> results.add(logic.apply(first, second))));
    }
    return results.stream().distinct().filter(value -> !value.op().isLeaf()).toList();
  }

  private Column column(Value value) {
    return columns.computeIfAbsent(
        value,
        _ -> {
          Column column = new Column(value.lane());
          for (int row = 0; row < ROWS; row++) {
            Kernel.set(column, row, Samples.any(value.lane(), random));
          }
          return column;
        });
  }

  private long evaluate(Value value, int row) {
    if (value.op().isLeaf()) {
      return value.op() == Op.CONSTANT
          ? value.immediate()
          : Kernel.get(column(value), value.op() == Op.INPUT ? row : 0);
    }
    long x = evaluate(value.operand(0), row);
    long y = value.arity() > 1 ? evaluate(value.operand(1), row) : 0;
    if (value.op() == Op.BLEND) {
      return x != 0 ? y : evaluate(value.operand(2), row);
    }
    if (value.op() == Op.FMA) {
      double addend = longBitsToDouble(evaluate(value.operand(2), row));
      return doubleToLongBits(Math.fma(longBitsToDouble(x), longBitsToDouble(y), addend));
    }
    long result =
        value.operand(0).lane() == DOUBLE
            ? onDoubles(value.op(), longBitsToDouble(x), longBitsToDouble(y))
            : onIntegers(value.op(), x, y, value.operand(0).lane() == INT ? 32 : 64);
    return value.lane() == INT ? (int) result : result;
  }

  private static long onIntegers(Op op, long x, long y, int bits) {
    long unsigned = -1L >>> (64 - bits);
    long distance = y & (bits - 1);
    return switch (op) {
      case ADD -> x + y;
      case SUB -> x - y;
      case MUL -> x * y;
      case MUL_HIGH -> ((x & unsigned) * (y & unsigned)) >>> 32;
      case MIN -> Math.min(x, y);
      case MAX -> Math.max(x, y);
      case AND -> x & y;
      case OR -> x | y;
      case XOR -> x ^ y;
      case NOT -> ~x;
      case SHIFT_LEFT -> x << distance;
      case SHIFT_RIGHT -> x >> distance;
      case SHIFT_RIGHT_UNSIGNED -> (x & unsigned) >>> distance;
      case BIT_COUNT -> Long.bitCount(x & unsigned);
      case EQ -> x == y ? -1 : 0;
      case LT -> x < y ? -1 : 0;
      case WIDEN, NARROW, REINTERPRET -> x;
      default -> throw new AssertionError(op);
    };
  }

  private static long onDoubles(Op op, double x, double y) {
    return switch (op) {
      case ADD -> doubleToLongBits(x + y);
      case SUB -> doubleToLongBits(x - y);
      case MUL -> doubleToLongBits(x * y);
      case DIV -> doubleToLongBits(x / y);
      case SQRT -> doubleToLongBits(Math.sqrt(x));
      case MIN -> doubleToLongBits(Math.min(x, y));
      case MAX -> doubleToLongBits(Math.max(x, y));
      case EQ -> x == y ? -1 : 0;
      case LT -> x < y ? -1 : 0;
      case REINTERPRET -> doubleToLongBits(x);
      default -> throw new AssertionError(op);
    };
  }
}
