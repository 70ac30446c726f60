package dev.kindling.operator.write;

import dev.kindling.bridge.ColumnType;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import scala.Enumeration;

/** A column's type in the file, and how Spark changes a value on the way there. */
final class StoredType {
  private final ValueType valueType;
  private final PrimitiveType parquet;
  private final @Nullable LongUnaryOperator conversion;

  StoredType(ColumnType column, PrimitiveType parquet) {
    valueType = column.valueType();
    this.parquet = parquet;
    conversion = conversion(column.sql(), parquet);
  }

  ValueType valueType() {
    return valueType;
  }

  PrimitiveType parquet() {
    return parquet;
  }

  PrimitiveTypeName physical() {
    return parquet.getPrimitiveTypeName();
  }

  /** For values with no null. An INT96 timestamp stays in microseconds until it is encoded. */
  Vector convert(Vector values) {
    if (conversion == null) {
      return values;
    }
    long[] from = values.flat().values();
    long[] to = new long[values.size()];
    for (int i = 0; i < to.length; i++) {
      to[i] = conversion.applyAsLong(from[i]);
    }
    return new FlatVector(valueType, to.length, to, null);
  }

  private static @Nullable LongUnaryOperator conversion(DataType type, PrimitiveType parquet) {
    var mode = (Enumeration.Value) SQLConf.get().getConf(SQLConf.PARQUET_REBASE_MODE_IN_WRITE());
    return switch (type) {
      // parquet-java writes every NaN with the same bits.
      case FloatType _ -> bits -> Float.floatToIntBits(Float.intBitsToFloat((int) bits));
      case DoubleType _ -> bits -> Double.doubleToLongBits(Double.longBitsToDouble(bits));
      case TimeType _ -> DateTimeUtils::nanosToMicros;
      case DateType _ when rebases(mode) -> {
        var rebase = DataSourceUtils.createDateRebaseFuncInWrite(mode, "Parquet");
        yield days -> (Integer) rebase.apply((int) days);
      }
      case TimestampType _
          when parquet.getLogicalTypeAnnotation()
              instanceof TimestampLogicalTypeAnnotation stored -> {
        LongUnaryOperator rebase = timestampRebase(mode, "Parquet");
        LongUnaryOperator toMillis = DateTimeUtils::microsToMillis;
        if (stored.getUnit() != TimeUnit.MILLIS) {
          yield rebase;
        }
        yield rebase == null ? toMillis : rebase.andThen(toMillis);
      }
      case TimestampType _ ->
          timestampRebase(
              (Enumeration.Value)
                  SQLConf.get().getConf(SQLConf.PARQUET_INT96_REBASE_MODE_IN_WRITE()),
              "Parquet INT96");
      default -> null;
    };
  }

  private static @Nullable LongUnaryOperator timestampRebase(
      Enumeration.Value mode, String format) {
    if (!rebases(mode)) {
      return null;
    }
    var rebase = DataSourceUtils.createTimestampRebaseFuncInWrite(mode, format);
    return micros -> (Long) rebase.apply(micros);
  }

  private static boolean rebases(Enumeration.Value mode) {
    return !mode.equals(LegacyBehaviorPolicy.CORRECTED());
  }
}
