package dev.kindling.cache;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.types.PhysicalDataType$;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/**
 * How a SQL type lies in an {@link UnsafeRow}. The cache needs to know no more than that, which is
 * why it stores every type.
 *
 * @param sql the type, with each user-defined type replaced by the one that stores it
 * @param slotBytes how many bytes of its eight-byte slot a value takes; 0 if it lies behind the
 *     slots
 */
record ColumnType(DataType sql, Kind kind, int slotBytes) implements Serializable {
  enum Kind {
    BOOLEAN,
    /** Whatever is ordered as a signed integer: dates, times and decimals to 18 digits too. */
    INTEGER,
    FLOAT,
    DOUBLE,
    /** Over 18 digits: big-endian bytes, in 16 that a row keeps free even for a null. */
    WIDE_DECIMAL,
    /** 16 bytes, which a row keeps free even for a null. */
    CALENDAR_INTERVAL,
    STRING,
    /** Any other bytes: binary, nested types, variants, geometries. */
    OPAQUE
  }

  static ColumnType of(DataType declared) {
    DataType sql = erase(declared);
    boolean inSlot = UnsafeRow.isFixedLength(sql);
    Kind kind =
        switch (sql) {
          case BooleanType _ -> Kind.BOOLEAN;
          case FloatType _ -> Kind.FLOAT;
          case DoubleType _ -> Kind.DOUBLE;
          case StringType _ -> Kind.STRING;
          case CalendarIntervalType _ -> Kind.CALENDAR_INTERVAL;
          case DecimalType _ -> inSlot ? Kind.INTEGER : Kind.WIDE_DECIMAL;
          default -> inSlot ? Kind.INTEGER : Kind.OPAQUE;
        };
    return new ColumnType(sql, kind, inSlot ? sql.defaultSize() : 0);
  }

  /** Whether a batch records the rows that hold its least and greatest value. */
  boolean hasBounds() {
    return kind != Kind.OPAQUE && kind != Kind.CALENDAR_INTERVAL && !(sql instanceof NullType);
  }

  /** Spark's order of Catalyst values, for a type that {@link #hasBounds}. */
  Comparator<Object> order() {
    return PhysicalDataType$.MODULE$.ordering(sql);
  }

  private static DataType erase(DataType type) {
    return switch (type) {
      case UserDefinedType<?> udt -> erase(udt.sqlType());
      case ArrayType array -> new ArrayType(erase(array.elementType()), array.containsNull());
      case MapType map ->
          new MapType(erase(map.keyType()), erase(map.valueType()), map.valueContainsNull());
      case StructType struct ->
          new StructType(
              Arrays.stream(struct.fields())
                  .map(
                      f ->
                          new StructField(
                              f.name(), erase(f.dataType()), f.nullable(), f.metadata()))
                  .toArray(StructField[]::new));
      default -> type;
    };
  }
}
