package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.ValueType;

/** The bits by which floats and doubles count as distinct. */
final class FloatingBits {
  private FloatingBits() {}

  /** Makes all NaNs one, and -0.0 into 0.0. A value of any other type stays as it is. */
  static long normalized(ValueType type, long value) {
    if (type == ValueType.DOUBLE) {
      return Double.doubleToLongBits(Double.longBitsToDouble(value) + 0.0);
    }
    return type == ValueType.FLOAT
        ? Float.floatToIntBits(Float.intBitsToFloat((int) value) + 0.0f)
        : value;
  }
}
