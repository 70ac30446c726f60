package dev.kindling.status;

import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** The status tables. Those that all sessions share hold no constant and no column's name. */
enum StatusTable {
  KINDLING_SHAPES,
  KINDLING_STATS,
  KINDLING_QUERIES;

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
      case KINDLING_QUERIES ->
          new StructType()
              .add("execution_id", LongType, false)
              .add("operators", LongType, false)
              .add("operators_kindling", LongType, false)
              .add("reasons", new ArrayType(StringType, false), false)
              .add("duration_ms", LongType, false);
      case KINDLING_STATS ->
          new StructType().add("name", StringType, false).add("value", LongType, false);
    };
  }

  List<InternalRow> rows(SparkSession session) {
    return switch (this) {
      case KINDLING_QUERIES -> QueryLog.of(session).stream().map(StatusTable::query).toList();
      case KINDLING_SHAPES -> Cluster.current().shapes().stream().map(StatusTable::shape).toList();
      case KINDLING_STATS ->
          Cluster.current().stats().entrySet().stream()
              .map(stat -> row(stat.getKey(), stat.getValue()))
              .toList();
    };
  }

  private static InternalRow query(QueryLog.Query query) {
    var reasons =
        new GenericArrayData(query.reasons().stream().map(UTF8String::fromString).toArray());
    return row(
        query.executionId(),
        (long) query.operators(),
        (long) query.operatorsOnKindling(),
        reasons,
        query.millis());
  }

  private static InternalRow shape(ShapeStatus s) {
    return row(s.hash(), s.shape(), s.tier(), s.hits(), s.rows(), s.warmUpMillis(), s.executors());
  }

  private static InternalRow row(Object... values) {
    return new GenericInternalRow(
        Stream.of(values)
            .map(
                value ->
                    value instanceof Long || value instanceof GenericArrayData
                        ? value
                        : UTF8String.fromString(value.toString()))
            .toArray());
  }
}
