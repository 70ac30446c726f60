package dev.kindling.bridge;

import dev.kindling.kernels.vector.ValueType;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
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
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/** What operators need to know of Spark's types. */
public final class ValueTypes {
  private ValueTypes() {}

  /** True of every type that a row of Spark's can store; false of a typed Dataset's JVM objects. */
  public static boolean supports(DataType type) {
    return switch (type) {
      case UserDefinedType<?> udt -> supports(udt.sqlType());
      case ArrayType array -> supports(array.elementType());
      case MapType map -> supports(map.keyType()) && supports(map.valueType());
      case StructType struct ->
          Arrays.stream(struct.fields()).allMatch(field -> supports(field.dataType()));
      default -> ColumnType.leafKind(type) != null;
    };
  }

  public static ValueType of(DataType type) {
    return ColumnType.of(type).valueType();
  }

  public static List<ValueType> of(List<? extends Expression> columns) {
    return columns.stream().map(column -> of(column.dataType())).toList();
  }

  public static List<DataType> dataTypes(List<? extends Expression> columns) {
    return columns.stream().map(Expression::dataType).toList();
  }

  /** Whether equal values have equal bits, once Spark has normalised NaN and -0.0 in a key. */
  public static boolean comparesAsBytes(DataType type) {
    return supports(type) && comparesAsBytes(ColumnType.of(type), false);
  }

  /** Whether it is a number, or bytes that sort as unsigned ones. */
  public static boolean ordersAsBytes(DataType type) {
    if (!supports(type)) {
      return false;
    }
    ColumnType column = ColumnType.of(type);
    return switch (column.kind()) {
      case VOID, BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, DECIMAL, WIDE_DECIMAL, BINARY ->
          true;
      case STRING -> ((StringType) column.sql()).isUTF8BinaryCollation();
      case CALENDAR_INTERVAL, SPATIAL, VARIANT, STRUCT, ARRAY, MAP -> false;
    };
  }

  private static boolean comparesAsBytes(ColumnType type, boolean nested) {
    return switch (type.kind()) {
      case VOID, BOOLEAN, BYTE, SHORT, INT, LONG, DECIMAL, WIDE_DECIMAL, BINARY -> true;
      // Spark leaves stale bytes in the room of a struct's null interval.
      case FLOAT, DOUBLE, CALENDAR_INTERVAL -> !nested;
      case STRING -> ((StringType) type.sql()).isUTF8BinaryCollation();
      case STRUCT, ARRAY ->
          type.children().stream().allMatch(child -> comparesAsBytes(child, true));
      case SPATIAL, VARIANT, MAP -> false;
    };
  }
}
