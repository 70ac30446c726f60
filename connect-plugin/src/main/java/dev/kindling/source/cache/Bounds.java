package dev.kindling.source.cache;

import dev.kindling.bridge.ColumnType;
import dev.kindling.kernels.data.Bits;
import java.util.Comparator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import org.apache.spark.sql.catalyst.types.PhysicalDataType$;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;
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

/** The positions of a least and a greatest value. Positions take the same room for every type. */
record Bounds(int least, int greatest) {
  /** Whether a batch records the rows that hold its least and greatest value. */
  static boolean existFor(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, DECIMAL, WIDE_DECIMAL, STRING -> true;
      case VOID, CALENDAR_INTERVAL, BINARY, SPATIAL, VARIANT, STRUCT, ARRAY, MAP -> false;
    };
  }

  /** Spark's order of Catalyst values, for a type that has bounds. */
  static Comparator<Object> order(ColumnType type) {
    return PhysicalDataType$.MODULE$.ordering(type.sql());
  }

  static <T> Bounds of(int count, IntPredicate live, IntFunction<T> values, Comparator<T> order) {
    int first = 0;
    while (first < count && !live.test(first)) {
      first++;
    }
    if (first == count) {
      return new Bounds(0, 0);
    }
    int least = first;
    int greatest = first;
    T min = values.apply(first);
    T max = min;
    for (int i = first + 1; i < count; i++) {
      if (live.test(i)) {
        T value = values.apply(i);
        if (order.compare(value, min) < 0) {
          min = value;
          least = i;
        } else if (order.compare(value, max) > 0) {
          max = value;
          greatest = i;
        }
      }
    }
    return new Bounds(least, greatest);
  }

  /** Of the valid rows, in Spark's order: NaN is greatest, and -0.0 equals 0.0. */
  static Bounds ofFloating(long[] valid, IntToDoubleFunction values) {
    int least = 0;
    int greatest = 0;
    double min = Double.NaN;
    double max = Double.NEGATIVE_INFINITY;
    for (int row = 0; row < valid.length * Long.SIZE; row++) {
      if (Bits.get(valid, row)) {
        double value = values.applyAsDouble(row);
        if (SQLOrderingUtil.compareDoubles(value, min) <= 0) {
          min = value;
          least = row;
        }
        if (SQLOrderingUtil.compareDoubles(value, max) >= 0) {
          max = value;
          greatest = row;
        }
      }
    }
    return new Bounds(least, greatest);
  }
}
