package dev.kindling.source.text;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ColumnType.Kind;
import java.util.function.Supplier;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** One required column of a CSV file, in one task. */
final class CsvColumn {
  /**
   * A value that Spark's converter refuses costs an exception, and another when Spark parses its
   * record. The converter is given up once that outweighs the values that it took, counted at so
   * many for one.
   */
  private static final int FAILURE_COST = 32;

  /** Its place among a record's fields. */
  final int field;

  /** Its place in a row. */
  final int ordinal;

  final int slotBytes;
  final boolean isString;
  final ScalarParser scalar;
  private final Supplier<Function1<String, Object>> newConverter;
  private @Nullable Function1<String, Object> converter;
  private long credit = 4 * FAILURE_COST;

  CsvColumn(
      StructField column,
      int field,
      int ordinal,
      TimeFormats formats,
      Supplier<Function1<String, Object>> newConverter) {
    this.field = field;
    this.ordinal = ordinal;
    this.newConverter = newConverter;
    ColumnType type = ColumnType.of(column.dataType());
    slotBytes = type.slotBytes();
    isString = type.kind() == Kind.STRING;
    scalar = new ScalarParser(type.sql(), formats);
  }

  /** Spark's value for a field that is not null, or null if Spark must parse the whole record. */
  @Nullable Object convert(String text) {
    if (credit <= 0) {
      return null;
    }
    if (converter == null) {
      converter = newConverter.get();
    }
    try {
      credit++;
      return converter.apply(text);
    } catch (Exception _) {
      credit -= FAILURE_COST;
      return null;
    }
  }
}
