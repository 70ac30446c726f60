package dev.kindling.bridge;

import dev.kindling.bridge.ColumnType.Kind;
import dev.kindling.kernels.vector.Int128;
import dev.kindling.kernels.vector.VectorBuilder;
import java.math.BigInteger;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.execution.columnar.ARRAY;
import org.apache.spark.sql.execution.columnar.BINARY;
import org.apache.spark.sql.execution.columnar.BOOLEAN;
import org.apache.spark.sql.execution.columnar.BYTE;
import org.apache.spark.sql.execution.columnar.CALENDAR_INTERVAL;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.FLOAT;
import org.apache.spark.sql.execution.columnar.INT;
import org.apache.spark.sql.execution.columnar.LONG;
import org.apache.spark.sql.execution.columnar.MAP;
import org.apache.spark.sql.execution.columnar.SHORT;
import org.apache.spark.sql.execution.columnar.STRING;
import org.apache.spark.sql.execution.columnar.STRUCT;
import org.apache.spark.sql.execution.columnar.VARIANT;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Copies single values of one type from Spark's rows, arrays or vectors. */
public final class ValueAppender {
  private final ColumnType type;
  private @Nullable UnsafeEncoder encoder;

  public ValueAppender(ColumnType type) {
    this.type = type;
  }

  /** Appends one of Catalyst's objects. */
  public void append(VectorBuilder to, @Nullable Object value) {
    append(to, new GenericInternalRow(new Object[] {value}), 0);
  }

  public void append(VectorBuilder to, SpecializedGetters source, int at) {
    if (source.isNullAt(at)) {
      to.appendNull();
      return;
    }
    switch (type.kind()) {
      case VOID -> to.appendNull();
      case BOOLEAN -> to.appendLong(source.getBoolean(at) ? 1 : 0);
      case BYTE -> to.appendLong(source.getByte(at));
      case SHORT -> to.appendLong(source.getShort(at));
      case INT -> to.appendLong(source.getInt(at));
      case LONG -> to.appendLong(source.getLong(at));
      case FLOAT -> to.appendLong(Float.floatToRawIntBits(source.getFloat(at)));
      case DOUBLE -> to.appendLong(Double.doubleToRawLongBits(source.getDouble(at)));
      case DECIMAL, WIDE_DECIMAL -> appendDecimal(to, source, at);
      case STRING -> append(to, source.getUTF8String(at));
      case BINARY -> append(to, UTF8String.fromBytes(source.getBinary(at)));
      case CALENDAR_INTERVAL, SPATIAL, VARIANT, STRUCT, ARRAY, MAP -> {
        if (encoder == null) {
          encoder = new UnsafeEncoder(List.of(type));
        }
        // Whatever lies behind a row's slots can be viewed as a string.
        append(to, encoder.encode(source, at).getUTF8String(0));
      }
    }
  }

  /** As Spark's row writer, which rounds to the type and stores null for what does not fit. */
  private void appendDecimal(VectorBuilder to, SpecializedGetters source, int at) {
    DecimalType decimal = (DecimalType) type.sql();
    Decimal value = source.getDecimal(at, decimal.precision(), decimal.scale());
    if (!value.changePrecision(decimal.precision(), decimal.scale())) {
      to.appendNull();
    } else if (type.kind() == Kind.DECIMAL) {
      to.appendLong(value.toUnscaledLong());
    } else {
      BigInteger unscaled = value.toJavaBigDecimal().unscaledValue();
      to.appendInt128(Int128.high(unscaled), unscaled.longValue());
    }
  }

  public static void append(VectorBuilder to, UTF8String bytes) {
    int start = to.appendRoom(bytes.numBytes());
    bytes.writeToMemory(to.data(), (long) Platform.BYTE_ARRAY_OFFSET + start);
  }
}
