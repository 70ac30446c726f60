package dev.kindling.expression.translate;

import dev.kindling.kernels.data.Lane;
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
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** Which lane holds each SQL type. A float is held as a double, and a decimal unscaled. */
public final class Lanes {
  private Lanes() {}

  /** The type's lane, or null for a type that kernels do not compute on. */
  public static @Nullable Lane of(DataType type) {
    return switch (type) {
      case BooleanType _ -> Lane.BOOL;
      case ByteType _, ShortType _, IntegerType _, DateType _, YearMonthIntervalType _ -> Lane.INT;
      case LongType _, TimestampType _, TimestampNTZType _, TimeType _, DayTimeIntervalType _ ->
          Lane.LONG;
      // With more places, not even 1 would fit.
      case DecimalType decimal
          when decimal.scale() >= 0 && decimal.scale() <= Decimal.MAX_LONG_DIGITS() ->
          Lane.LONG;
      case DoubleType _, FloatType _ -> Lane.DOUBLE;
      default -> null;
    };
  }

  /** Whether the type has a lane, and that holds every value. */
  public static boolean alwaysFits(DataType type) {
    return of(type) != null && !isWide(type);
  }

  /** Whether it is a decimal that may need more than 64 bits. */
  public static boolean isWide(DataType type) {
    return type instanceof DecimalType decimal && decimal.precision() > Decimal.MAX_LONG_DIGITS();
  }

  /** Whether it is a string that compares by its bytes. */
  public static boolean isText(DataType type) {
    return type instanceof StringType string && string.isUTF8BinaryCollation();
  }
}
