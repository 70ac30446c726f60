package dev.kindling.kernels.emit;

import static dev.kindling.kernels.data.Lane.BOOL;
import static dev.kindling.kernels.data.Lane.DOUBLE;
import static dev.kindling.kernels.data.Lane.INT;
import static dev.kindling.kernels.data.Lane.LONG;
import static dev.kindling.kernels.emit.VectorApi.type;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.emit.Loop.Instruction;
import dev.kindling.kernels.lanes.Op;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Writes one {@link Loop} as a method. For {@code x + slot}, with its overflow bits, that is:
 *
 * <pre>{@code
 * static void loop0(Object[] arrays, long[] scalars, int rows) {
 *   if (rows <= 0) {
 *     while (++rows < 0) {} // for warming
 *     return;
 *   }
 *   int[] x = (int[]) arrays[0], out = (int[]) arrays[1];
 *   long[] overflow = (long[]) arrays[2];
 *   int slot = (int) scalars[0];
 *   long word = 0;
 *   for (int row = 0; row < rows; row += 8) {
 *     IntVector a = IntVector.fromArray(SPECIES_256, x, row);
 *     IntVector b = IntVector.broadcast(SPECIES_256, slot);
 *     IntVector sum = a.lanewise(ADD, b);
 *     sum.intoArray(out, row);
 *     VectorMask<Integer> bad = ...;
 *     overflow[row >>> 6] = word = word >>> 8 | bad.toLong() << 56;
 *   }
 * }
 * }</pre>
 *
 * <p>The body has no branch, so no data can deoptimise it, and no vector lives from one turn to the
 * next. Nulls and tails cost no masked operation: every lane is computed, and bitmaps say which
 * count. A boolean stays a mask while it meets only masks of its lane; else it is the low bits of a
 * {@code long}.
 */
final class LoopEmitter {
  private static final int ARRAYS = 0;
  private static final int SCALARS = 1;
  private static final int ROWS = 2;
  private static final long LOW_HALF = 0xFFFF_FFFFL;

  private final CodeBuilder code;
  private final VectorApi api;
  private final Loop loop;
  private final List<Instruction> instructions;
  private final int[] lines;
  private final int step;
  private final int row;

  // Local variables by instruction; 0 means none yet.
  private final int[] parameter;
  private final int[] target;
  private final int[] word;
  private final int[] vector;
  private final int[] bits;
  private final Map<Lane, int[]> masks = new EnumMap<>(Lane.class);

  /** The lane of the mask that each boolean is born as, or BOOL for one born as bits. */
  private final Lane[] home;

  LoopEmitter(CodeBuilder code, VectorApi api, Loop loop, int[] lines) {
    this.code = code;
    this.api = api;
    this.loop = loop;
    this.instructions = loop.code();
    this.lines = lines;
    this.step = api.step(loop.isWide());
    this.row = code.allocateLocal(TypeKind.INT);
    int size = instructions.size();
    parameter = new int[size];
    target = new int[size];
    word = new int[size];
    vector = new int[size];
    bits = new int[size];
    home = new Lane[size];
  }

  void emit() {
    idleUnlessThereAreRows();
    readParameters();
    code.iconst_0().istore(row);
    Label top = code.newBoundLabel();
    for (int i = 0; i < instructions.size(); i++) {
      if (i == 0 || lines[i] != lines[i - 1]) {
        code.lineNumber(Math.min(lines[i], Character.MAX_VALUE));
      }
      Instruction instruction = instructions.get(i);
      if (instruction.lane() == BOOL) {
        computeBoolean(i, instruction);
      } else if (!instruction.op().isLeaf()) {
        computeVector(instruction);
        vector[i] = keep(TypeKind.REFERENCE);
      }
      if (target[i] != 0) {
        store(i, instruction.lane());
      }
    }
    code.iinc(row, step).iload(row).iload(ROWS).if_icmplt(top).return_();
  }

  /** Kept apart from the real loop, so that warming leaves that loop's profile true. */
  private void idleUnlessThereAreRows() {
    Label work = code.newLabel();
    code.iload(ROWS).ifgt(work);
    Label turn = code.newBoundLabel();
    code.iinc(ROWS, 1).iload(ROWS).iflt(turn).return_().labelBinding(work);
  }

  private void readParameters() {
    int arrays = 0;
    for (int i = 0; i < instructions.size(); i++) {
      Instruction instruction = instructions.get(i);
      if (instruction.op() == Op.INPUT) {
        parameter[i] = readArray(arrays++, instruction.lane());
      } else if (instruction.op() == Op.SCALAR) {
        code.aload(SCALARS).loadConstant((int) instruction.immediate()).laload();
        if (instruction.lane() == INT) {
          code.l2i();
        } else if (instruction.lane() == DOUBLE) {
          api.emit(code, VectorApi.BITS_TO_DOUBLE);
        }
        parameter[i] = keep(kind(instruction.lane()));
      }
    }
    for (int i : loop.stores()) {
      target[i] = readArray(arrays++, instructions.get(i).lane());
      if (instructions.get(i).lane() == BOOL) {
        code.lconst_0();
        word[i] = keep(TypeKind.LONG);
      }
    }
  }

  private int readArray(int index, Lane lane) {
    code.aload(ARRAYS).loadConstant(index).aaload().checkcast(type(lane).array);
    return keep(TypeKind.REFERENCE);
  }

  private void store(int i, Lane lane) {
    if (lane == BOOL) {
      // Bits enter at the top and move down, so the word is whole on its last turn.
      code.lload(word[i]).loadConstant(step).lushr();
      pushBits(i);
      code.loadConstant(Long.SIZE - step).lshl().lor().lstore(word[i]);
      code.aload(target[i]).iload(row).bipush(6).iushr().lload(word[i]).lastore();
    } else {
      code.aload(vector[i]).aload(target[i]).iload(row);
      api.emit(code, type(lane).intoArray);
    }
  }

  private void computeVector(Instruction instruction) {
    Op op = instruction.op();
    VectorApi.Type type = type(instruction.lane());
    switch (op) {
      case ADD,
          SUB,
          MUL,
          DIV,
          MIN,
          MAX,
          AND,
          OR,
          XOR,
          SHIFT_LEFT,
          SHIFT_RIGHT,
          SHIFT_RIGHT_UNSIGNED -> {
        pushVector(instruction.a());
        api.operator(code, op);
        Instruction second = instructions.get(instruction.b());
        if (second.op() == Op.CONSTANT) {
          pushScalar(instruction.b());
          api.emit(code, type.withScalar);
        } else {
          pushVector(instruction.b());
          api.emit(code, type.binary);
        }
      }
      case SQRT, BIT_COUNT -> {
        pushVector(instruction.a());
        api.operator(code, op);
        api.emit(code, type.unary);
      }
      case FMA -> {
        pushVector(instruction.a());
        pushVector(instruction.b());
        pushVector(instruction.c());
        api.emit(code, type.fma);
      }
      case BLEND -> {
        pushVector(instruction.c());
        pushVector(instruction.b());
        pushMask(instruction.a(), instruction.lane());
        api.emit(code, type.blend);
      }
      case WIDEN, NARROW -> {
        pushVector(instruction.a());
        api.operator(code, op);
        api.species(code, instruction.lane());
        code.iconst_0();
        api.emit(code, VectorApi.CONVERT);
        code.checkcast(type.vector);
      }
      case REINTERPRET -> {
        pushVector(instruction.a());
        api.emit(code, type.reinterpret);
      }
      case MUL_HIGH -> multiplyHigh(instruction.a(), instruction.b());
      case INPUT, SCALAR, CONSTANT, CALL, RESULT, NOT, EQ, LT, LOOKUP ->
          throw new IllegalArgumentException(op + " does not compute a vector");
    }
  }

  /** Even and odd ints are multiplied as the halves of longs, for which C2 has one instruction. */
  private void multiplyHigh(int a, int b) {
    pushHalvesProduct(a, b, Op.AND, LOW_HALF);
    withLong(Op.SHIFT_RIGHT_UNSIGNED, Integer.SIZE);
    api.operator(code, Op.OR);
    pushHalvesProduct(a, b, Op.SHIFT_RIGHT_UNSIGNED, Integer.SIZE);
    withLong(Op.AND, ~LOW_HALF);
    api.emit(code, type(LONG).binary);
    api.emit(code, type(INT).reinterpret);
  }

  private void pushHalvesProduct(int a, int b, Op half, long operand) {
    pushVector(a);
    api.emit(code, type(LONG).reinterpret);
    withLong(half, operand);
    api.operator(code, Op.MUL);
    pushVector(b);
    api.emit(code, type(LONG).reinterpret);
    withLong(half, operand);
    api.emit(code, type(LONG).binary);
  }

  private void withLong(Op op, long operand) {
    api.operator(code, op);
    code.loadConstant(operand);
    api.emit(code, type(LONG).withScalar);
  }

  private void computeBoolean(int i, Instruction instruction) {
    Op op = instruction.op();
    int a = instruction.a();
    int b = instruction.b();
    if (op.isLeaf()) {
      home[i] = BOOL;
      if (op == Op.INPUT) {
        code.aload(parameter[i]).iload(row).bipush(6).iushr().laload().iload(row).lushr();
      } else {
        pushScalar(i);
      }
    } else if (op == Op.EQ || op == Op.LT) {
      home[i] = instructions.get(a).lane();
      pushVector(a);
      api.operator(code, op);
      pushVector(b);
      api.emit(code, type(home[i]).compare);
    } else if (home[a] != BOOL && (op == Op.NOT || home[a] == home[b])) {
      home[i] = home[a];
      maskLogic(op, a, b, home[i]);
    } else {
      home[i] = BOOL;
      bitLogic(op, a, b);
    }
    if (home[i] == BOOL) {
      bits[i] = keep(TypeKind.LONG);
    } else {
      masksOf(home[i])[i] = keep(TypeKind.REFERENCE);
    }
  }

  private void maskLogic(Op op, int a, int b, Lane lane) {
    pushMask(a, lane);
    if (op == Op.NOT) {
      api.emit(code, VectorApi.MASK_NOT);
      return;
    }
    pushMask(b, lane);
    api.emit(
        code,
        op == Op.AND ? VectorApi.MASK_AND : op == Op.OR ? VectorApi.MASK_OR : VectorApi.MASK_XOR);
  }

  private void bitLogic(Op op, int a, int b) {
    pushBits(a);
    if (op == Op.NOT) {
      code.loadConstant(-1L).lxor();
      return;
    }
    pushBits(b);
    if (op == Op.AND) {
      code.land();
    } else if (op == Op.OR) {
      code.lor();
    } else {
      code.lxor();
    }
  }

  /** Loads or broadcasts a leaf on its first use. */
  private void pushVector(int i) {
    if (vector[i] == 0) {
      Instruction leaf = instructions.get(i);
      api.species(code, leaf.lane());
      if (leaf.op() == Op.INPUT) {
        code.aload(parameter[i]).iload(row);
        api.emit(code, type(leaf.lane()).fromArray);
      } else {
        pushScalar(i);
        api.emit(code, type(leaf.lane()).broadcast);
      }
      vector[i] = keep(TypeKind.REFERENCE);
    }
    code.aload(vector[i]);
  }

  private void pushScalar(int i) {
    Instruction leaf = instructions.get(i);
    if (leaf.op() == Op.SCALAR) {
      code.loadLocal(kind(leaf.lane()), parameter[i]);
      return;
    }
    switch (leaf.lane()) {
      case INT -> code.loadConstant((int) leaf.immediate());
      case BOOL, LONG -> code.loadConstant(leaf.immediate());
      case DOUBLE -> code.loadConstant(Double.longBitsToDouble(leaf.immediate()));
    }
  }

  private void pushBits(int i) {
    if (bits[i] == 0) {
      code.aload(masksOf(home[i])[i]);
      api.emit(code, VectorApi.MASK_TO_BITS);
      bits[i] = keep(TypeKind.LONG);
    }
    code.lload(bits[i]);
  }

  private void pushMask(int i, Lane lane) {
    int[] locals = masksOf(lane);
    if (locals[i] == 0) {
      if (lane == DOUBLE || (lane == LONG && home[i] == DOUBLE)) {
        pushMask(i, lane == DOUBLE ? LONG : DOUBLE);
        api.species(code, lane);
        api.emit(code, VectorApi.MASK_CAST);
      } else {
        maskFromBits(i, lane);
      }
      locals[i] = keep(TypeKind.REFERENCE);
    }
    code.aload(locals[i]);
  }

  /** {@code (laneBits & bits) == laneBits}. Unlike {@code fromLong}, it is native everywhere. */
  private void maskFromBits(int i, Lane lane) {
    api.species(code, lane);
    api.emit(code, lane == INT ? VectorApi.INT_LANE_BITS : VectorApi.LONG_LANE_BITS);
    code.iconst_0();
    api.emit(code, type(lane).fromArray);
    int laneBits = keep(TypeKind.REFERENCE);
    code.aload(laneBits);
    api.operator(code, Op.AND);
    pushBits(i);
    if (lane == INT) {
      code.l2i();
    }
    api.emit(code, type(lane).withScalar);
    api.operator(code, Op.EQ);
    code.aload(laneBits);
    api.emit(code, type(lane).compare);
  }

  private int[] masksOf(Lane lane) {
    return masks.computeIfAbsent(lane, _ -> new int[instructions.size()]);
  }

  /** Moves the top of the stack to a new local variable. */
  private int keep(TypeKind kind) {
    int local = code.allocateLocal(kind);
    code.storeLocal(kind, local);
    return local;
  }

  private static TypeKind kind(Lane lane) {
    return switch (lane) {
      case INT -> TypeKind.INT;
      case BOOL, LONG -> TypeKind.LONG;
      case DOUBLE -> TypeKind.DOUBLE;
    };
  }
}
