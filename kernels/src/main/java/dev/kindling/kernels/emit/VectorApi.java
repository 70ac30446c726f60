package dev.kindling.kernels.emit;

import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.lanes.Op;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.ConstantPoolBuilder;
import java.lang.classfile.constantpool.FieldRefEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Vector API's fields and methods, as instructions for one class. The assembler cannot check a
 * descriptor, so the tests execute each of these for each lane.
 */
final class VectorApi {
  /** A static field to read or a method to call. */
  static final class Member {
    private final Opcode opcode;
    private final ClassDesc owner;
    private final String name;
    private final Object type;

    Member(Opcode opcode, ClassDesc owner, String name, Object type) {
      this.opcode = opcode;
      this.owner = owner;
      this.name = name;
      this.type = type;
    }
  }

  /** The members of the vector class of one lane. */
  static final class Type {
    final ClassDesc vector;
    final ClassDesc array;
    final Member fromArray;
    final Member intoArray;
    final Member broadcast;
    final Member unary;
    final Member binary;
    final Member withScalar;
    final Member fma;
    final Member compare;
    final Member blend;
    final Member reinterpret;
    private final Map<Integer, Member> species;

    private Type(String name, ClassDesc element) {
      vector = api(name + "Vector");
      array = element.arrayType();
      fromArray = factory("fromArray", SPECIES, array, CD_int);
      broadcast = factory("broadcast", SPECIES, element);
      intoArray = method(vector, "intoArray", CD_void, array, CD_int);
      unary = method(vector, "lanewise", vector, operators("Unary"));
      binary = method(vector, "lanewise", vector, operators("Binary"), VECTOR);
      withScalar = method(vector, "lanewise", vector, operators("Binary"), element);
      fma = method(vector, "fma", vector, VECTOR, VECTOR);
      compare = method(vector, "compare", MASK, operators("Comparison"), VECTOR);
      blend = method(vector, "blend", vector, VECTOR, MASK);
      reinterpret = method(VECTOR, "reinterpretAs" + name + "s", vector);
      species = Map.of(128, species(128), 256, species(256), 512, species(512));
    }

    private Member species(int bits) {
      return new Member(Opcode.GETSTATIC, vector, "SPECIES_" + bits, SPECIES);
    }

    private Member factory(String name, ClassDesc... parameters) {
      return new Member(Opcode.INVOKESTATIC, vector, name, MethodTypeDesc.of(vector, parameters));
    }
  }

  private static final ClassDesc VECTOR = api("Vector");
  private static final ClassDesc MASK = api("VectorMask");
  private static final ClassDesc SPECIES = api("VectorSpecies");
  private static final Type INT = new Type("Int", CD_int);
  private static final Type LONG = new Type("Long", CD_long);
  private static final Type DOUBLE = new Type("Double", CD_double);

  static final Member CONVERT =
      method(VECTOR, "convertShape", VECTOR, operators("Conversion"), SPECIES, CD_int);
  static final Member MASK_AND = method(MASK, "and", MASK, MASK);
  static final Member MASK_OR = method(MASK, "or", MASK, MASK);
  static final Member MASK_XOR = method(MASK, "xor", MASK, MASK);
  static final Member MASK_NOT = method(MASK, "not", MASK);
  static final Member MASK_CAST = method(MASK, "cast", MASK, SPECIES);
  static final Member MASK_TO_BITS = method(MASK, "toLong", CD_long);
  static final Member INT_LANE_BITS = laneBits("INTS", CD_int);
  static final Member LONG_LANE_BITS = laneBits("LONGS", CD_long);
  static final Member BITS_TO_DOUBLE =
      new Member(
          Opcode.INVOKESTATIC,
          ClassDesc.of("java.lang.Double"),
          "longBitsToDouble",
          MethodTypeDesc.of(CD_double, CD_long));

  private static final Map<Op, Member> OPERATORS = new EnumMap<>(Op.class);

  static {
    for (Op op : new Op[] {Op.ADD, Op.MUL, Op.MIN, Op.MAX, Op.AND, Op.OR, Op.XOR}) {
      OPERATORS.put(op, operator(op.name(), "Associative"));
    }
    OPERATORS.put(Op.SUB, operator("SUB", "Binary"));
    OPERATORS.put(Op.DIV, operator("DIV", "Binary"));
    OPERATORS.put(Op.SHIFT_LEFT, operator("LSHL", "Binary"));
    OPERATORS.put(Op.SHIFT_RIGHT, operator("ASHR", "Binary"));
    OPERATORS.put(Op.SHIFT_RIGHT_UNSIGNED, operator("LSHR", "Binary"));
    OPERATORS.put(Op.SQRT, operator("SQRT", "Unary"));
    OPERATORS.put(Op.BIT_COUNT, operator("BIT_COUNT", "Unary"));
    OPERATORS.put(Op.EQ, operator("EQ", "Comparison"));
    OPERATORS.put(Op.LT, operator("LT", "Comparison"));
    OPERATORS.put(Op.WIDEN, operator("I2L", "Conversion"));
    OPERATORS.put(Op.NARROW, operator("L2I", "Conversion"));
  }

  private final int vectorBits;
  private final ConstantPoolBuilder pool;
  private final IdentityHashMap<Member, MemberRefEntry> entries = new IdentityHashMap<>();

  VectorApi(int vectorBits, ConstantPoolBuilder pool) {
    this.vectorBits = vectorBits;
    this.pool = pool;
  }

  static Type type(Lane lane) {
    return switch (lane) {
      case INT -> INT;
      case LONG, BOOL -> LONG;
      case DOUBLE -> DOUBLE;
    };
  }

  /** The rows that one turn of a loop takes. */
  int step(boolean wide) {
    return vectorBits / (wide ? Long.SIZE : Integer.SIZE);
  }

  void species(CodeBuilder code, Lane lane) {
    emit(code, required(type(lane).species.get(vectorBits), vectorBits + "-bit vectors"));
  }

  void operator(CodeBuilder code, Op op) {
    emit(code, required(OPERATORS.get(op), op));
  }

  void emit(CodeBuilder code, Member member) {
    MemberRefEntry entry = entries.get(member);
    if (entry == null) {
      entry =
          member.type instanceof MethodTypeDesc method
              ? pool.methodRefEntry(member.owner, member.name, method)
              : pool.fieldRefEntry(member.owner, member.name, (ClassDesc) member.type);
      entries.put(member, entry);
    }
    if (entry instanceof FieldRefEntry field) {
      code.getstatic(field);
    } else {
      code.invoke(member.opcode, entry);
    }
  }

  private static Member required(@Nullable Member member, Object what) {
    if (member == null) {
      throw new IllegalArgumentException("nothing is emitted for " + what);
    }
    return member;
  }

  private static Member method(ClassDesc owner, String name, ClassDesc result, ClassDesc... of) {
    return new Member(Opcode.INVOKEVIRTUAL, owner, name, MethodTypeDesc.of(result, of));
  }

  private static Member operator(String name, String kind) {
    return new Member(Opcode.GETSTATIC, api("VectorOperators"), name, operators(kind));
  }

  private static Member laneBits(String name, ClassDesc element) {
    ClassDesc owner = ClassDesc.of(LaneBits.class.getName());
    return new Member(Opcode.GETSTATIC, owner, name, element.arrayType());
  }

  private static ClassDesc operators(String kind) {
    return api("VectorOperators$" + kind);
  }

  private static ClassDesc api(String name) {
    return ClassDesc.of("jdk.incubator.vector", name);
  }
}
