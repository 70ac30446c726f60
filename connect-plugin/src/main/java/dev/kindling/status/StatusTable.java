package dev.kindling.status;

import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** The tables that show the engines. None holds a constant or a column's name. */
enum StatusTable {
  KINDLING_SHAPES,
  KINDLING_STATS;

  String functionName() {
    return name().toLowerCase(Locale.ROOT);
  }

  StructType schema() {
    return switch (this) {
      case KINDLING_SHAPES ->
          new StructType()
              .add("hash", StringType, false)
              .add("shape", StringType, false)
              .add("tier", StringType, false)
              .add("hits", LongType, false)
              .add("rows", LongType, false)
              .add("warm_up_ms", LongType, false)
              .add("executors", LongType, false);
      case KINDLING_STATS ->
          new StructType().add("name", StringType, false).add("value", LongType, false);
    };
  }

  List<InternalRow> rows() {
    return switch (this) {
      case KINDLING_SHAPES -> Cluster.current().shapes().stream().map(StatusTable::shape).toList();
      case KINDLING_STATS ->
          Cluster.current().stats().entrySet().stream()
              .map(stat -> row(stat.getKey(), stat.getValue()))
              .toList();
    };
  }

  private static InternalRow shape(ShapeStatus s) {
    return row(s.hash(), s.shape(), s.tier(), s.hits(), s.rows(), s.warmUpMillis(), s.executors());
  }

  private static InternalRow row(Object... values) {
    return new GenericInternalRow(
        Stream.of(values)
            .map(value -> value instanceof Long ? value : UTF8String.fromString(value.toString()))
            .toArray());
  }
}
