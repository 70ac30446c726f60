package dev.kindling.bridge;

import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.FailingVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Int128;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import dev.kindling.spark.Utf8;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeMapData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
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
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.BinaryView;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/** Single values as Catalyst's objects. It boxes, so it is not for every row of a table. */
public final class CatalystValues {
  private CatalystValues() {}

  /** A copy of a row's value. */
  public static @Nullable Object get(Vector vector, int row, DataType type) {
    return get(vector, row, ColumnType.of(type));
  }

  public static @Nullable Object get(Vector vector, int row, ColumnType type) {
    if (vector instanceof FailingVector failing) {
      failing.check(row);
      return get(failing.values(), row, type);
    }
    Vector loaded = vector.load();
    if (loaded.isNull(row)) {
      return null;
    }
    if (loaded instanceof DictionaryVector dictionary) {
      return value(dictionary.entries(), dictionary.ids()[row], type);
    }
    return value(loaded, row, type);
  }

  /** The values of a vector by row. Strings and nested values are views on its bytes. */
  public static IntFunction<@Nullable Object> views(Vector vector, ColumnType type) {
    if (type.valueType() != ValueType.BYTES) {
      FlatVector flat = vector.flat();
      return row -> flat.isNull(row) ? null : value(flat, row, type);
    }
    BytesVector bytes = vector.bytes();
    return row -> {
      if (bytes.isNull(row)) {
        return null;
      }
      if (type.kind() == ColumnType.Kind.BINARY) {
        return copy(bytes, row);
      }
      Object view = view(bytes.data(), bytes.starts()[row], bytes.lengths()[row], type);
      return view instanceof UTF8String string ? Utf8.padded(string) : view;
    };
  }

  /** A vector whose one row is the constant. */
  public static Vector entry(Literal constant) {
    VectorBuilder builder = new VectorBuilder(ValueTypes.of(constant.dataType()));
    append(builder, constant.value(), constant.dataType());
    return builder.build();
  }

  public static void append(VectorBuilder to, @Nullable Object value, DataType type) {
    new ValueAppender(ColumnType.of(type)).append(to, value);
  }

  /** In the form that Spark's own rows give: a long only if the type always fits one. */
  static Decimal decimal(FlatVector values, int row, int precision, int scale) {
    long low = values.values()[row];
    if (precision <= Decimal.MAX_LONG_DIGITS()) {
      return Decimal.createUnsafe(low, precision, scale);
    }
    long high = values.high(row);
    BigDecimal value =
        high == low >> 63
            ? BigDecimal.valueOf(low, scale)
            : new BigDecimal(Int128.toBigInteger(high, low), scale);
    return Decimal.apply(value, precision, scale);
  }

  static byte[] copy(BytesVector strings, int row) {
    int start = strings.starts()[row];
    return Arrays.copyOfRange(strings.data(), start, start + strings.lengths()[row]);
  }

  /** A value whose bytes Spark interprets. Strings and nested values are views on the array. */
  static Object view(byte[] data, int start, int length, ColumnType type) {
    Objects.checkFromIndexSize(start, length, data.length);
    long address = (long) Platform.BYTE_ARRAY_OFFSET + start;
    return switch (type.kind()) {
      case STRING -> UTF8String.fromBytes(data, start, length);
      case SPATIAL -> BinaryView.fromAddress(data, address, length);
      case VARIANT -> VariantVal.readFromUnsafeRow(length, data, address);
      case CALENDAR_INTERVAL ->
          new CalendarInterval(
              Platform.getInt(data, address),
              Platform.getInt(data, address + Integer.BYTES),
              Platform.getLong(data, address + Long.BYTES));
      case STRUCT -> {
        UnsafeRow struct = new UnsafeRow(type.children().size());
        struct.pointTo(data, address, length);
        yield struct;
      }
      case ARRAY -> {
        UnsafeArrayData array = new UnsafeArrayData();
        array.pointTo(data, address, length);
        yield array;
      }
      case MAP -> {
        UnsafeMapData map = new UnsafeMapData();
        map.pointTo(data, address, length);
        yield map;
      }
      default -> throw new IllegalArgumentException(type.sql() + " is not read through a view");
    };
  }

  private static @Nullable Object value(Vector plain, int row, ColumnType type) {
    return switch (type.kind()) {
      case VOID -> null;
      case BOOLEAN -> plain.flat().values()[row] != 0;
      case BYTE -> (byte) plain.flat().values()[row];
      case SHORT -> (short) plain.flat().values()[row];
      case INT -> (int) plain.flat().values()[row];
      case LONG -> plain.flat().values()[row];
      case FLOAT -> Float.intBitsToFloat((int) plain.flat().values()[row]);
      case DOUBLE -> Double.longBitsToDouble(plain.flat().values()[row]);
      case DECIMAL, WIDE_DECIMAL -> {
        DecimalType decimal = (DecimalType) type.sql();
        yield decimal(plain.flat(), row, decimal.precision(), decimal.scale());
      }
      case BINARY -> copy(plain.bytes(), row);
      case CALENDAR_INTERVAL, STRING, SPATIAL, VARIANT, STRUCT, ARRAY, MAP -> {
        byte[] bytes = copy(plain.bytes(), row);
        yield view(bytes, 0, bytes.length, type);
      }
    };
  }
}
