package dev.kindling.source.parquet;

import dev.kindling.bridge.ValueTypes;
import java.util.Arrays;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.execution.columnar.BINARY;
import org.apache.spark.sql.execution.columnar.BOOLEAN;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.FLOAT;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** Which pairs of a stored type and a SQL type Kindling decodes, and how. Spark allows more. */
final class Decoders {
  private Decoders() {}

  /** Whether any stored type can be decoded as this one. */
  static boolean knows(DataType type) {
    return switch (type) {
      case BooleanType _, NumericType _, StringType _, BinaryType _ -> true;
      case DateType _, TimestampType _, TimestampNTZType _, TimeType _ -> true;
      case YearMonthIntervalType _, DayTimeIntervalType _ -> true;
      case UserDefinedType<?> udt -> knows(udt.sqlType());
      case ArrayType array -> knows(array.elementType());
      case MapType map -> knows(map.keyType()) && knows(map.valueType());
      case StructType struct ->
          Arrays.stream(struct.fields()).allMatch(field -> knows(field.dataType()));
      default -> false;
    };
  }

  static Decoder of(PrimitiveType stored, DataType type, Split split) {
    PrimitiveTypeName physical = stored.getPrimitiveTypeName();
    if (physical == PrimitiveTypeName.BOOLEAN && type instanceof BooleanType) {
      return new BooleanDecoder();
    }
    if (physical == PrimitiveTypeName.BINARY
        && (type instanceof StringType || type instanceof BinaryType)) {
      return new BytesDecoder();
    }
    PlainLayout layout = PlainLayout.of(stored);
    Conversion conversion = conversion(stored, type);
    boolean rebased =
        physical == PrimitiveTypeName.INT96
            ? type instanceof TimestampType && !split.hasPlainInt96()
            : (type instanceof DateType || type instanceof TimestampType) && !split.hasPlainDates();
    if (rebased) {
      throw new Declined(Reason.CALENDAR);
    }
    return new NumberDecoder(ValueTypes.of(type), layout, conversion);
  }

  private static Conversion conversion(PrimitiveType stored, DataType type) {
    PrimitiveTypeName physical = stored.getPrimitiveTypeName();
    LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
    boolean int32 = physical == PrimitiveTypeName.INT32;
    boolean int64 = physical == PrimitiveTypeName.INT64;
    boolean signed =
        meaning == null
            || (meaning instanceof IntLogicalTypeAnnotation it
                && (it.isSigned() || it.getBitWidth() < Integer.SIZE));
    return switch (type) {
      case ByteType _ when int32 && signed -> Conversion.TO_BYTE;
      case ShortType _ when int32 && signed -> Conversion.TO_SHORT;
      case IntegerType _, YearMonthIntervalType _ when int32 && signed -> Conversion.NONE;
      case DateType _ when int32 && meaning instanceof DateLogicalTypeAnnotation -> Conversion.NONE;
      case LongType _ when (int32 || int64) && signed -> Conversion.NONE;
      case LongType _ when int32 && meaning instanceof IntLogicalTypeAnnotation ->
          Conversion.UNSIGNED_INT;
      case DayTimeIntervalType _ when int64 && signed -> Conversion.NONE;
      case FloatType _ when physical == PrimitiveTypeName.FLOAT -> Conversion.NONE;
      case DoubleType _ when physical == PrimitiveTypeName.DOUBLE -> Conversion.NONE;
      case DoubleType _ when physical == PrimitiveTypeName.FLOAT -> Conversion.FLOAT_TO_DOUBLE;
      case DoubleType _ when int32 && signed -> Conversion.INT_TO_DOUBLE;
      case TimestampType _, TimestampNTZType _ when physical == PrimitiveTypeName.INT96 ->
          Conversion.NONE;
      case TimestampType _, TimestampNTZType _
          when meaning instanceof TimestampLogicalTypeAnnotation it
              && it.getUnit() != TimeUnit.NANOS ->
          it.getUnit() == TimeUnit.MILLIS ? Conversion.TIMES_1000 : Conversion.NONE;
      case TimeType _
          when meaning instanceof TimeLogicalTypeAnnotation it && it.getUnit() == TimeUnit.MICROS ->
          Conversion.TIMES_1000;
      case DecimalType decimal
          when meaning instanceof DecimalLogicalTypeAnnotation it && suits(stored, it, decimal) ->
          DecimalType.is32BitDecimalType(decimal) && !int32 ? Conversion.TO_INT : Conversion.NONE;
      default -> throw new Declined(Reason.CONVERSION);
    };
  }

  private static boolean suits(
      PrimitiveType stored, DecimalLogicalTypeAnnotation from, DecimalType to) {
    if (from.getScale() != to.scale() || from.getPrecision() > to.precision()) {
      return false;
    }
    // Spark has ways of its own with a type that is stored in more bytes than it needs.
    return switch (stored.getPrimitiveTypeName()) {
      case INT32 -> true;
      case INT64 ->
          from.getPrecision() > Decimal.MAX_INT_DIGITS() || DecimalType.is32BitDecimalType(to);
      case FIXED_LEN_BYTE_ARRAY ->
          stored.getTypeLength() <= Long.BYTES || DecimalType.isByteArrayDecimalType(to);
      case BINARY, BOOLEAN, DOUBLE, FLOAT, INT96 -> false;
    };
  }
}
