package dev.kindling.columns;

import dev.kindling.kernels.data.Lane;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** Which lane holds each SQL type. */
public final class Lanes {
  private Lanes() {}

  /** The type's lane, or null for a type that kernels do not compute on. */
  public static @Nullable Lane of(DataType type) {
    return switch (type) {
      case BooleanType _ -> Lane.BOOL;
      case ByteType _, ShortType _, IntegerType _, DateType _, YearMonthIntervalType _ -> Lane.INT;
      case LongType _ -> Lane.LONG;
      case DoubleType _ -> Lane.DOUBLE;
      default -> null;
    };
  }
}
