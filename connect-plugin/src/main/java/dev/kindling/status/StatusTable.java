package dev.kindling.status;

import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import dev.kindling.kernels.Engine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.metrics.source.CodegenMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** The tables that show the engine of this JVM. None holds a constant or a column's name. */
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
              .add("warm_up_ms", LongType, false);
      case KINDLING_STATS ->
          new StructType().add("name", StringType, false).add("value", LongType, false);
    };
  }

  List<InternalRow> rows() {
    return switch (this) {
      case KINDLING_SHAPES ->
          Engine.shared().shapes().stream()
              .map(s -> row(s.hash(), s.shape(), s.tier(), s.hits(), s.rows(), s.warmUpMillis()))
              .toList();
      case KINDLING_STATS -> {
        Map<String, Long> stats = new LinkedHashMap<>(Engine.shared().stats());
        stats.put("janino_classes", CodegenMetrics.METRIC_COMPILATION_TIME().getCount());
        yield stats.entrySet().stream().map(stat -> row(stat.getKey(), stat.getValue())).toList();
      }
    };
  }

  private static InternalRow row(Object... values) {
    return new GenericInternalRow(
        Stream.of(values)
            .map(value -> value instanceof Long ? value : UTF8String.fromString(value.toString()))
            .toArray());
  }
}
