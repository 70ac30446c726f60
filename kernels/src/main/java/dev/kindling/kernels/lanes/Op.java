package dev.kindling.kernels.lanes;

/** What makes a {@link Value}. Integer arithmetic wraps, and shifts use Java's masked distance. */
public enum Op {
  /** An array that the caller fills, by its index. */
  INPUT,
  /** One number for all rows, by its index: a slot, or something derived from one. */
  SCALAR,
  /** One number for all rows, written into the code. */
  CONSTANT,
  /** A formula left whole, for a primitive to run. Its {@link #RESULT}s carry the values. */
  CALL,
  RESULT,

  ADD,
  SUB,
  MUL,
  /** The upper half of the unsigned product of two ints. */
  MUL_HIGH,
  /** Doubles only: processors have no vector integer division. */
  DIV,
  SQRT,
  /** The product of two doubles plus a third, rounded once. */
  FMA,
  MIN,
  MAX,
  AND,
  OR,
  XOR,
  /** Booleans only. */
  NOT,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SHIFT_RIGHT_UNSIGNED,
  BIT_COUNT,

  /** Comparisons are IEEE 754's on doubles: all are false for a NaN. */
  EQ,
  LT,
  /** The second operand where the first is true, else the third. */
  BLEND,

  /** Int to long, keeping the sign. */
  WIDEN,
  /** Long to int, dropping the upper half. */
  NARROW,
  /** The same 64 bits as a long or as a double. */
  REINTERPRET,
  /** A long's value in the step function that a scalar names. Plain Java runs it, between loops. */
  LOOKUP;

  /** Whether the value is there before any loop runs. */
  public boolean isLeaf() {
    return this == INPUT || this == SCALAR || this == CONSTANT;
  }
}
