package dev.kindling.bridge;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseLargeVariableWidthVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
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

/**
 * Copies a whole vector into one of Arrow's. A null row's value stays zero, as Spark leaves it: in
 * a vector it may be that of a row which the client must not see.
 */
final class ArrowColumns {
  private ArrowColumns() {}

  /** False for the types whose layout in Arrow is not a plain run of values. */
  static boolean copies(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, DECIMAL, WIDE_DECIMAL, STRING, BINARY ->
          true;
      case VOID, CALENDAR_INTERVAL, SPATIAL, VARIANT, STRUCT, ARRAY, MAP -> false;
    };
  }

  /** Replaces the contents of the target, which is of the type that Spark gives the column. */
  static void copy(Vector column, ValueVector target) {
    long[] valid = new long[Bits.words(column.size())];
    Bits.setFirst(valid, column.size());
    long[] validity = column.validity();
    for (int word = 0; validity != null && word < valid.length; word++) {
      valid[word] &= validity[word];
    }
    if (target instanceof VariableWidthFieldVector strings) {
      copyBytes(column.bytes(), valid, strings);
    } else {
      copyFlat(column.flat(), valid, (BaseFixedWidthVector) target);
    }
    view(target.getValidityBuffer()).asLongBuffer().put(valid);
  }

  private static void copyFlat(FlatVector column, long[] valid, BaseFixedWidthVector target) {
    int rows = column.size();
    // With room for the bitmaps' last whole word.
    target.allocateNew(valid.length * Long.SIZE);
    ByteBuffer data = view(target.getDataBuffer());
    long[] values = column.values();
    switch (target.getTypeWidth()) {
      case 0 -> putBits(values, valid, rows, data.asLongBuffer());
      case Byte.BYTES -> putBytes(values, valid, rows, data);
      case Short.BYTES -> putShorts(values, valid, rows, data);
      case Integer.BYTES -> putInts(values, valid, rows, data);
      case Long.BYTES -> putLongs(values, valid, rows, data);
      default -> putDecimals(column, valid, data);
    }
  }

  private static void putBits(long[] values, long[] valid, int rows, LongBuffer data) {
    long[] bits = new long[valid.length];
    for (int row = 0; row < rows; row++) {
      bits[row >>> 6] |= (values[row] & mask(valid, row) & 1) << row;
    }
    data.put(bits);
  }

  private static void putBytes(long[] values, long[] valid, int rows, ByteBuffer data) {
    for (int row = 0; row < rows; row++) {
      data.put(row, (byte) (values[row] & mask(valid, row)));
    }
  }

  private static void putShorts(long[] values, long[] valid, int rows, ByteBuffer data) {
    for (int row = 0; row < rows; row++) {
      data.putShort(row * Short.BYTES, (short) (values[row] & mask(valid, row)));
    }
  }

  private static void putInts(long[] values, long[] valid, int rows, ByteBuffer data) {
    for (int row = 0; row < rows; row++) {
      data.putInt(row * Integer.BYTES, (int) (values[row] & mask(valid, row)));
    }
  }

  private static void putLongs(long[] values, long[] valid, int rows, ByteBuffer data) {
    for (int row = 0; row < rows; row++) {
      data.putLong(row * Long.BYTES, values[row] & mask(valid, row));
    }
  }

  /** Arrow's decimals have 128 bits whatever their precision, the lower half first. */
  private static void putDecimals(FlatVector column, long[] valid, ByteBuffer data) {
    long[] values = column.values();
    for (int row = 0; row < column.size(); row++) {
      long mask = mask(valid, row);
      data.putLong(2 * row * Long.BYTES, values[row] & mask);
      data.putLong((2 * row + 1) * Long.BYTES, column.high(row) & mask);
    }
  }

  private static void copyBytes(BytesVector column, long[] valid, VariableWidthFieldVector target) {
    int rows = column.size();
    int[] starts = column.starts();
    int[] lengths = column.lengths();
    int[] offsets = new int[rows + 1];
    for (int row = 0; row < rows; row++) {
      offsets[row + 1] = Math.addExact(offsets[row], lengths[row] & (int) mask(valid, row));
    }
    target.allocateNew(offsets[rows], valid.length * Long.SIZE);
    ByteBuffer data = view(target.getDataBuffer());
    // Values that lie one after another are copied as one run.
    int first = 0;
    for (int row = 1; row <= rows; row++) {
      int run = offsets[row] - offsets[first];
      if (row == rows || starts[row] != starts[first] + run) {
        data.put(column.data(), starts[first], run);
        first = row;
      }
    }
    ByteBuffer ends = view(target.getOffsetBuffer());
    if (target instanceof BaseLargeVariableWidthVector) {
      for (int offset : offsets) {
        ends.putLong(offset);
      }
    } else {
      ends.asIntBuffer().put(offsets);
    }
    target.setLastSet(rows - 1);
  }

  /** All bits set for a row that has a value, and none for a null. */
  private static long mask(long[] valid, int row) {
    return -((valid[row >>> 6] >>> row) & 1);
  }

  private static ByteBuffer view(ArrowBuf buffer) {
    int length = (int) Math.min(buffer.capacity(), Integer.MAX_VALUE);
    return buffer.nioBuffer(0, length).order(ByteOrder.LITTLE_ENDIAN);
  }
}
