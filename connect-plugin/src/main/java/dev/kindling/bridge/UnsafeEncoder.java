package dev.kindling.bridge;

import dev.kindling.bridge.ColumnType.Kind;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeMapData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeArrayWriter;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeWriter;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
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
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.CalendarInterval;

/**
 * Gives values the layout of an {@link UnsafeRow}, as Spark's generated projection does. It needs
 * no class for each schema, and unlike Spark's interpreted projection it boxes nothing.
 */
final class UnsafeEncoder {
  private final List<ColumnType> types;
  private final UnsafeRowWriter writer;

  UnsafeEncoder(List<ColumnType> types) {
    this.types = types;
    writer = new UnsafeRowWriter(types.size());
  }

  /**
   * The values from an ordinal on, one for each type, in a row that is good until the next call.
   */
  UnsafeRow encode(SpecializedGetters source, int first) {
    writer.reset();
    writer.zeroOutNullBytes();
    writeFields(writer, source, first, types);
    return writer.getRow();
  }

  private static void writeFields(
      UnsafeRowWriter to, SpecializedGetters source, int first, List<ColumnType> types) {
    for (int field = 0; field < types.size(); field++) {
      ColumnType type = types.get(field);
      if (type.kind() != Kind.VOID && !source.isNullAt(first + field)) {
        write(to, field, source, first + field, type);
      } else if (type.sql() instanceof DecimalType decimal) {
        to.write(field, (Decimal) null, decimal.precision(), decimal.scale());
      } else if (type.kind() == Kind.CALENDAR_INTERVAL) {
        to.write(field, (CalendarInterval) null);
      } else {
        to.setNullAt(field);
      }
    }
  }

  private static void write(
      UnsafeWriter to, int ordinal, SpecializedGetters source, int at, ColumnType type) {
    switch (type.kind()) {
      case VOID -> to.setNull8Bytes(ordinal);
      case BOOLEAN -> to.write(ordinal, source.getBoolean(at));
      case BYTE -> to.write(ordinal, source.getByte(at));
      case SHORT -> to.write(ordinal, source.getShort(at));
      case INT -> to.write(ordinal, source.getInt(at));
      case LONG -> to.write(ordinal, source.getLong(at));
      case FLOAT -> to.write(ordinal, source.getFloat(at));
      case DOUBLE -> to.write(ordinal, source.getDouble(at));
      case DECIMAL, WIDE_DECIMAL -> {
        DecimalType decimal = (DecimalType) type.sql();
        int precision = decimal.precision();
        to.write(
            ordinal, source.getDecimal(at, precision, decimal.scale()), precision, decimal.scale());
      }
      case CALENDAR_INTERVAL -> to.write(ordinal, source.getInterval(at));
      case STRING -> to.write(ordinal, source.getUTF8String(at));
      case BINARY -> to.write(ordinal, source.getBinary(at));
      case SPATIAL -> to.write(ordinal, source.getBinaryView(at));
      case VARIANT -> to.write(ordinal, source.getVariant(at));
      case STRUCT ->
          writeStruct(to, ordinal, source.getStruct(at, type.children().size()), type.children());
      case ARRAY -> {
        int start = to.cursor();
        writeArray(to, source.getArray(at), type.children().getFirst());
        to.setOffsetAndSizeFromPreviousCursor(ordinal, start);
      }
      case MAP -> writeMap(to, ordinal, source.getMap(at), type.children());
    }
  }

  private static void writeStruct(
      UnsafeWriter to, int ordinal, InternalRow struct, List<ColumnType> fields) {
    if (struct instanceof UnsafeRow unsafe) {
      to.write(ordinal, unsafe);
      return;
    }
    int start = to.cursor();
    UnsafeRowWriter inner = new UnsafeRowWriter(to, fields.size());
    inner.resetRowWriter();
    writeFields(inner, struct, 0, fields);
    to.setOffsetAndSizeFromPreviousCursor(ordinal, start);
  }

  private static void writeArray(UnsafeWriter to, ArrayData array, ColumnType element) {
    if (array instanceof UnsafeArrayData unsafe) {
      to.write(unsafe);
      return;
    }
    int width = ArrayLayout.slotBytes(element);
    int count = array.numElements();
    UnsafeArrayWriter inner = new UnsafeArrayWriter(to, width);
    inner.initialize(count);
    for (int i = 0; i < count; i++) {
      if (!array.isNullAt(i)) {
        write(inner, i, array, i, element);
        continue;
      }
      switch (width) {
        case Byte.BYTES -> inner.setNull1Bytes(i);
        case Short.BYTES -> inner.setNull2Bytes(i);
        case Integer.BYTES -> inner.setNull4Bytes(i);
        default -> inner.setNull8Bytes(i);
      }
    }
  }

  private static void writeMap(UnsafeWriter to, int ordinal, MapData map, List<ColumnType> types) {
    if (map instanceof UnsafeMapData unsafe) {
      to.write(ordinal, unsafe);
      return;
    }
    // The first word is the length of the keys' array.
    int start = to.cursor();
    to.grow(Long.BYTES);
    to.increaseCursor(Long.BYTES);
    writeArray(to, map.keyArray(), types.getFirst());
    Platform.putLong(to.getBuffer(), start, (long) to.cursor() - start - Long.BYTES);
    writeArray(to, map.valueArray(), types.getLast());
    to.setOffsetAndSizeFromPreviousCursor(ordinal, start);
  }
}
