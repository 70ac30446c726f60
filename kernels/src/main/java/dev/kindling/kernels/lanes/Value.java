package dev.kindling.kernels.lanes;

import static dev.kindling.kernels.data.Lane.BOOL;
import static dev.kindling.kernels.data.Lane.DOUBLE;
import static dev.kindling.kernels.data.Lane.INT;
import static dev.kindling.kernels.data.Lane.LONG;

import dev.kindling.kernels.data.Lane;
import org.jspecify.annotations.Nullable;

/** One number or boolean for each row, and the operations that make others from it. */
public final class Value {
  private final Graph graph;
  private final int id;
  private final int node;
  private final int root;
  private final Op op;
  private final Lane lane;
  private final long immediate;
  private final Value[] operands;

  Value(
      Graph graph, int id, int node, int root, Op op, Lane lane, long immediate, Value[] operands) {
    this.graph = graph;
    this.id = id;
    this.node = node;
    this.root = root;
    this.op = op;
    this.lane = lane;
    this.immediate = immediate;
    this.operands = operands;
  }

  public Graph graph() {
    return graph;
  }

  public int id() {
    return id;
  }

  /** The shape's node that first needed this value. */
  public int node() {
    return node;
  }

  /** The shape's conjunct or output that first needed this value. */
  public int root() {
    return root;
  }

  public Op op() {
    return op;
  }

  public Lane lane() {
    return lane;
  }

  public long immediate() {
    return immediate;
  }

  public int arity() {
    return operands.length;
  }

  public Value operand(int index) {
    return operands[index];
  }

  /** A constant of this value's lane. */
  public Value of(long constant) {
    return lane == DOUBLE ? ofDouble((double) constant) : graph.constant(lane, constant);
  }

  public Value ofDouble(double constant) {
    return graph.constant(DOUBLE, Double.doubleToRawLongBits(constant));
  }

  public Value add(Value other) {
    return binary(Op.ADD, other);
  }

  public Value add(long constant) {
    return add(of(constant));
  }

  public Value sub(Value other) {
    return binary(Op.SUB, other);
  }

  public Value sub(long constant) {
    return sub(of(constant));
  }

  public Value mul(Value other) {
    return binary(Op.MUL, other);
  }

  public Value mul(long constant) {
    return mul(of(constant));
  }

  /** The upper half of the unsigned product. */
  public Value mulHigh(Value other) {
    if (lane == INT) {
      return binary(Op.MUL_HIGH, other);
    }
    // Schoolbook multiplication in 32-bit digits; no sum below can pass 2^64.
    long digit = 0xFFFF_FFFFL;
    Value lowest = and(digit).mul(other.and(digit));
    Value cross = ushr(32).mul(other.and(digit)).add(lowest.ushr(32));
    Value middle = and(digit).mul(other.ushr(32)).add(cross.and(digit));
    return ushr(32).mul(other.ushr(32)).add(cross.ushr(32)).add(middle.ushr(32));
  }

  public Value div(Value other) {
    return expect(DOUBLE).binary(Op.DIV, other);
  }

  public Value sqrt() {
    return graph.make(Op.SQRT, DOUBLE, 0, expect(DOUBLE));
  }

  public Value fma(Value factor, Value addend) {
    return graph.make(
        Op.FMA, DOUBLE, 0, expect(DOUBLE), factor.expect(DOUBLE), addend.expect(DOUBLE));
  }

  public Value lookUpIn(Value table) {
    if (table.op != Op.SCALAR) {
      throw new IllegalArgumentException("a table is named by a slot");
    }
    return expect(LONG).binary(Op.LOOKUP, table);
  }

  public Value min(Value other) {
    return binary(Op.MIN, other);
  }

  public Value max(Value other) {
    return binary(Op.MAX, other);
  }

  /** An integer's negation. */
  public Value neg() {
    return of(0).sub(this);
  }

  /** An integer's magnitude. The least value stays as it is, which is right when read unsigned. */
  public Value abs() {
    return max(neg());
  }

  /** -1 for a negative integer, else 0. */
  public Value sign() {
    return shr(bits() - 1);
  }

  /** This integer, negated where {@code sign} is -1. */
  public Value withSign(Value sign) {
    return xor(sign).sub(sign);
  }

  public Value and(Value other) {
    return lane == BOOL ? logic(Op.AND, other, 0) : binary(Op.AND, other);
  }

  public Value and(long constant) {
    return and(of(constant));
  }

  public Value or(Value other) {
    return lane == BOOL ? logic(Op.OR, other, -1) : binary(Op.OR, other);
  }

  public Value or(long constant) {
    return or(of(constant));
  }

  public Value xor(Value other) {
    return binary(Op.XOR, other);
  }

  public Value not() {
    if (lane != BOOL) {
      return xor(of(-1));
    }
    if (op == Op.CONSTANT) {
      return of(~immediate);
    }
    return op == Op.NOT ? operands[0] : graph.make(Op.NOT, BOOL, 0, this);
  }

  public Value shl(Value distance) {
    return binary(Op.SHIFT_LEFT, distance);
  }

  public Value shl(int distance) {
    return shl(of(distance));
  }

  public Value shr(Value distance) {
    return binary(Op.SHIFT_RIGHT, distance);
  }

  public Value shr(int distance) {
    return shr(of(distance));
  }

  public Value ushr(Value distance) {
    return binary(Op.SHIFT_RIGHT_UNSIGNED, distance);
  }

  public Value ushr(int distance) {
    return distance == 0 ? this : ushr(of(distance));
  }

  public Value bitCount() {
    return graph.make(Op.BIT_COUNT, lane, 0, this);
  }

  public Value eq(Value other) {
    return graph.make(Op.EQ, BOOL, 0, this, other.expect(lane));
  }

  public Value eq(long constant) {
    return eq(of(constant));
  }

  public Value ne(Value other) {
    return eq(other).not();
  }

  public Value ne(long constant) {
    return ne(of(constant));
  }

  public Value lt(Value other) {
    return graph.make(Op.LT, BOOL, 0, this, other.expect(lane));
  }

  public Value lt(long constant) {
    return lt(of(constant));
  }

  public Value gt(long constant) {
    return of(constant).lt(this);
  }

  /** Whether an integer is outside {@code [0, 2^bits)}. */
  public Value exceeds(int bits) {
    return ushr(bits).gt(0);
  }

  /** {@code then} where this boolean is true, else {@code otherwise}. */
  public Value choose(Value then, Value otherwise) {
    expect(BOOL);
    if (op == Op.CONSTANT || then.id == otherwise.id) {
      return op == Op.CONSTANT && immediate == 0 ? otherwise : then;
    }
    if (then.lane == BOOL) {
      return and(then).or(not().and(otherwise));
    }
    return graph.make(Op.BLEND, then.lane, 0, this, then, otherwise.expect(then.lane));
  }

  public Value toLong() {
    return lane == LONG ? this : graph.make(Op.WIDEN, LONG, 0, expect(INT));
  }

  public Value toInt() {
    return lane == INT ? this : graph.make(Op.NARROW, INT, 0, expect(LONG));
  }

  public Value doubleToBits() {
    return graph.make(Op.REINTERPRET, LONG, 0, expect(DOUBLE));
  }

  public Value bitsToDouble() {
    return graph.make(Op.REINTERPRET, DOUBLE, 0, expect(LONG));
  }

  /** The width of an integer lane. */
  public int bits() {
    return lane == INT ? Integer.SIZE : Long.SIZE;
  }

  /** Most validity is constant or shared, so folding here removes most of the null handling. */
  private Value logic(Op operation, Value other, long absorbing) {
    other.expect(BOOL);
    if (op == Op.CONSTANT) {
      return immediate == absorbing ? this : other;
    }
    if (other.op == Op.CONSTANT) {
      return other.immediate == absorbing ? other : this;
    }
    if (contains(operation, other)) {
      return this;
    }
    if (other.contains(operation, this)) {
      return other;
    }
    return id < other.id ? binary(operation, other) : other.binary(operation, this);
  }

  private boolean contains(Op operation, Value other) {
    return id == other.id
        || (op == operation && (operands[0].id == other.id || operands[1].id == other.id));
  }

  private Value binary(Op operation, Value other) {
    return graph.make(operation, lane, 0, this, other.expect(lane));
  }

  private Value expect(Lane expected) {
    if (lane != expected) {
      throw new IllegalArgumentException("expected a lane of " + expected + ", got " + lane);
    }
    return this;
  }

  /** Values of one graph are equal when they are the same operation on the same operands. */
  @Override
  public boolean equals(@Nullable Object object) {
    if (!(object instanceof Value other)
        || op != other.op
        || lane != other.lane
        || immediate != other.immediate
        || operands.length != other.operands.length) {
      return false;
    }
    for (int i = 0; i < operands.length; i++) {
      if (operands[i].id != other.operands[i].id) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    int hash = (op.hashCode() * 31 + lane.hashCode()) * 8191 + Long.hashCode(immediate);
    for (Value operand : operands) {
      hash = hash * 8191 + operand.id;
    }
    return hash;
  }
}
