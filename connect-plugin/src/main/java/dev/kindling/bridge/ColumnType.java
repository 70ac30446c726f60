package dev.kindling.bridge;

import dev.kindling.kernels.vector.ValueType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.GeographyType;
import org.apache.spark.sql.types.GeometryType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/**
 * How a SQL type lies in a vector and in an {@link UnsafeRow}.
 *
 * @param sql the type, with each user-defined type replaced by the one that stores it
 * @param children a struct's fields, an array's element, or a map's key and value
 */
public record ColumnType(DataType sql, Kind kind, List<ColumnType> children)
    implements Serializable {
  /** The getter by which Spark reads a value. */
  public enum Kind {
    /** Always null. */
    VOID(ValueType.BYTE),
    BOOLEAN(ValueType.BOOLEAN),
    BYTE(ValueType.BYTE),
    SHORT(ValueType.SHORT),
    INT(ValueType.INT),
    LONG(ValueType.LONG),
    FLOAT(ValueType.FLOAT),
    DOUBLE(ValueType.DOUBLE),
    /** Up to 18 digits. */
    DECIMAL(ValueType.LONG),
    /** In a row: big-endian bytes, in 16 that are kept free even for a null. */
    WIDE_DECIMAL(ValueType.INT128),
    /** 16 bytes, which a row keeps free even for a null. */
    CALENDAR_INTERVAL(ValueType.BYTES),
    STRING(ValueType.BYTES),
    BINARY(ValueType.BYTES),
    /** A geometry or a geography. */
    SPATIAL(ValueType.BYTES),
    VARIANT(ValueType.BYTES),
    STRUCT(ValueType.BYTES),
    ARRAY(ValueType.BYTES),
    MAP(ValueType.BYTES);

    private final ValueType valueType;

    Kind(ValueType valueType) {
      this.valueType = valueType;
    }
  }

  /** For any type that {@link ValueTypes#supports}. */
  public static ColumnType of(DataType type) {
    return switch (type) {
      case UserDefinedType<?> udt -> of(udt.sqlType());
      case ArrayType array -> {
        ColumnType element = of(array.elementType());
        yield new ColumnType(
            new ArrayType(element.sql, array.containsNull()), Kind.ARRAY, List.of(element));
      }
      case MapType map -> {
        ColumnType key = of(map.keyType());
        ColumnType value = of(map.valueType());
        yield new ColumnType(
            new MapType(key.sql, value.sql, map.valueContainsNull()),
            Kind.MAP,
            List.of(key, value));
      }
      case StructType struct -> ofStruct(struct.fields());
      default -> {
        Kind kind = leafKind(type);
        if (kind == null) {
          throw new IllegalArgumentException(
              "a column cannot hold the type " + type.simpleString());
        }
        yield new ColumnType(type, kind, List.of());
      }
    };
  }

  public static List<ColumnType> of(List<DataType> types) {
    List<ColumnType> columns = new ArrayList<>(types.size());
    for (DataType type : types) {
      columns.add(of(type));
    }
    return columns;
  }

  public ValueType valueType() {
    return kind.valueType;
  }

  /**
   * How many bytes of its eight-byte slot in a row a value takes; 0 if it lies behind the slots.
   */
  public int slotBytes() {
    return kind == Kind.WIDE_DECIMAL ? 0 : kind.valueType.width();
  }

  /** Null if no row of Spark's can hold the type, as for a JVM object. */
  static @Nullable Kind leafKind(DataType type) {
    return switch (type) {
      case IntegerType _, DateType _, YearMonthIntervalType _ -> Kind.INT;
      case LongType _, TimestampType _, TimestampNTZType _, DayTimeIntervalType _, TimeType _ ->
          Kind.LONG;
      case StringType _ -> Kind.STRING;
      case DecimalType decimal ->
          decimal.precision() <= Decimal.MAX_LONG_DIGITS() ? Kind.DECIMAL : Kind.WIDE_DECIMAL;
      case DoubleType _ -> Kind.DOUBLE;
      case BooleanType _ -> Kind.BOOLEAN;
      case ByteType _ -> Kind.BYTE;
      case ShortType _ -> Kind.SHORT;
      case FloatType _ -> Kind.FLOAT;
      case BinaryType _ -> Kind.BINARY;
      case NullType _ -> Kind.VOID;
      case CalendarIntervalType _ -> Kind.CALENDAR_INTERVAL;
      case VariantType _ -> Kind.VARIANT;
      case GeometryType _, GeographyType _ -> Kind.SPATIAL;
      default -> null;
    };
  }

  private static ColumnType ofStruct(StructField[] declared) {
    List<ColumnType> children = new ArrayList<>(declared.length);
    StructField[] erased = new StructField[declared.length];
    for (int i = 0; i < erased.length; i++) {
      StructField field = declared[i];
      children.add(of(field.dataType()));
      erased[i] =
          new StructField(field.name(), children.get(i).sql, field.nullable(), field.metadata());
    }
    return new ColumnType(new StructType(erased), Kind.STRUCT, List.copyOf(children));
  }
}
