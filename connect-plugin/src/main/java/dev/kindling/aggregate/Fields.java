package dev.kindling.aggregate;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import java.math.BigDecimal;
import java.util.function.LongUnaryOperator;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.jspecify.annotations.Nullable;

/** A lane's value as a long, and that as a field of a row. */
final class Fields {
  private Fields() {}

  static long bits(Column values, int row) {
    return switch (values.lane()) {
      case BOOL -> Bits.get(values.bits(), row) ? 1 : 0;
      case INT -> values.ints()[row];
      case LONG -> values.longs()[row];
      case DOUBLE -> Double.doubleToRawLongBits(values.doubles()[row]);
    };
  }

  /** How to write the {@link #bits} of a type that always fits its lane. */
  static LongUnaryOperator toWord(DataType type) {
    if (type instanceof FloatType) {
      return bits ->
          Integer.toUnsignedLong(Float.floatToRawIntBits((float) Double.longBitsToDouble(bits)));
    }
    // Rows are compared and hashed by their bytes, so the rest of the word must be zero.
    long mask = -1L >>> (Long.SIZE - type.defaultSize() * Byte.SIZE);
    return bits -> bits & mask;
  }

  /** A value that has outgrown the type is written as null. */
  static void write(UnsafeRowWriter row, int field, @Nullable BigDecimal value, DecimalType type) {
    row.write(field, value == null ? null : Decimal.apply(value), type.precision(), type.scale());
  }

  static void writeNull(UnsafeRowWriter row, int field, DataType type) {
    if (type instanceof DecimalType decimal) {
      write(row, field, null, decimal);
    } else {
      row.setNullAt(field);
    }
  }
}
