package dev.kindling.columns;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import java.util.Arrays;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Copies rows into a kernel's column. */
public final class Blocks {
  private Blocks() {}

  /**
   * As {@link BlockSource#read}, for any vector. Into another lane than its own, it reads only the
   * nulls.
   *
   * @return false if a decimal needs more than 64 bits
   */
  public static boolean read(ColumnVector vector, int from, int rows, Column into) {
    if (Lanes.of(vector.dataType()) != into.lane()) {
      readValidity(vector, from, rows, into.valid());
      return true;
    }
    if (vector instanceof BlockSource source) {
      source.read(from, rows, into);
      return true;
    }
    if (vector instanceof SelectedVector view
        && !view.selection.isSparse()
        && (view.source instanceof BlockSource || !Lanes.isWide(view.dataType()))) {
      read(view.source, view.selection.from, view.selection.blockRows, into);
      view.selection.compact(into);
      return true;
    }
    readValidity(vector, from, rows, into.valid());
    if (vector.dataType() instanceof DecimalType decimal) {
      return readDecimals(vector, decimal, from, rows, into);
    }
    readValues(vector, from, rows, into);
    return true;
  }

  /** Copies the listed rows to the start of a column, which may be the same. */
  public static void gather(Column from, int[] rows, int count, Column into) {
    gatherBits(from.valid(), rows, count, into.valid());
    switch (from.lane()) {
      case BOOL -> gatherBits(from.bits(), rows, count, into.bits());
      case INT -> {
        int[] source = from.ints();
        int[] target = into.ints();
        for (int i = 0; i < count; i++) {
          target[i] = source[rows[i]];
        }
      }
      case LONG -> {
        long[] source = from.longs();
        long[] target = into.longs();
        for (int i = 0; i < count; i++) {
          target[i] = source[rows[i]];
        }
      }
      case DOUBLE -> {
        double[] source = from.doubles();
        double[] target = into.doubles();
        for (int i = 0; i < count; i++) {
          target[i] = source[rows[i]];
        }
      }
    }
  }

  private static void gatherBits(long[] from, int[] rows, int count, long[] into) {
    if (Bits.count(from) == Block.ROWS) {
      Arrays.fill(into, -1L);
      return;
    }
    for (int first = 0; first < count; first += Long.SIZE) {
      long word = 0;
      for (int i = first, end = Math.min(count, first + Long.SIZE); i < end; i++) {
        word |= (from[rows[i] >>> 6] >>> rows[i] & 1) << i;
      }
      into[first >>> 6] = word;
    }
  }

  public static void readValidity(ColumnVector vector, int from, int rows, long[] valid) {
    if (!vector.hasNull()) {
      Arrays.fill(valid, -1L);
      return;
    }
    for (int first = 0; first < rows; first += Long.SIZE) {
      long nulls = 0;
      for (int row = first, end = Math.min(rows, first + Long.SIZE); row < end; row++) {
        nulls |= (vector.isNullAt(from + row) ? 1L : 0L) << row;
      }
      valid[first >>> 6] = ~nulls;
    }
  }

  /** A null row is left alone: in a dictionary page its id is stale, and may be out of range. */
  private static void readValues(ColumnVector vector, int from, int rows, Column into) {
    long[] valid = into.valid();
    switch (vector.dataType()) {
      case BooleanType _ -> {
        for (int row = 0; row < rows; row++) {
          Bits.set(into.bits(), row, Bits.get(valid, row) && vector.getBoolean(from + row));
        }
      }
      case ByteType _ -> {
        for (int row = 0; row < rows; row++) {
          into.ints()[row] = Bits.get(valid, row) ? vector.getByte(from + row) : 0;
        }
      }
      case ShortType _ -> {
        for (int row = 0; row < rows; row++) {
          into.ints()[row] = Bits.get(valid, row) ? vector.getShort(from + row) : 0;
        }
      }
      case FloatType _ -> {
        for (int row = 0; row < rows; row++) {
          into.doubles()[row] = Bits.get(valid, row) ? vector.getFloat(from + row) : 0;
        }
      }
      case DoubleType _ -> readDoubles(vector, from, rows, valid, into.doubles());
      case DataType _ when into.lane() == Lane.LONG ->
          readLongs(vector, from, rows, valid, into.longs());
      default -> readInts(vector, from, rows, valid, into.ints());
    }
  }

  /** Spark's own vectors keep a narrow decimal as an int or a long. */
  private static boolean readDecimals(
      ColumnVector vector, DecimalType type, int from, int rows, Column into) {
    long[] valid = into.valid();
    long[] values = into.longs();
    boolean unscaled = vector instanceof WritableColumnVector && !Lanes.isWide(type);
    if (unscaled && type.precision() > Decimal.MAX_INT_DIGITS()) {
      readLongs(vector, from, rows, valid, values);
      return true;
    }
    for (int row = 0; row < rows; row++) {
      if (!Bits.get(valid, row)) {
        values[row] = 0;
      } else if (unscaled) {
        values[row] = vector.getInt(from + row);
      } else if (!Unscaled.store(
          vector.getDecimal(from + row, type.precision(), type.scale()),
          type.scale(),
          values,
          row)) {
        return false;
      }
    }
    return true;
  }

  private static void readInts(ColumnVector vector, int from, int rows, long[] valid, int[] into) {
    boolean dense = !vector.hasNull();
    for (int row = 0; row < rows; row++) {
      into[row] = dense || Bits.get(valid, row) ? vector.getInt(from + row) : 0;
    }
  }

  private static void readLongs(
      ColumnVector vector, int from, int rows, long[] valid, long[] into) {
    boolean dense = !vector.hasNull();
    for (int row = 0; row < rows; row++) {
      into[row] = dense || Bits.get(valid, row) ? vector.getLong(from + row) : 0;
    }
  }

  private static void readDoubles(
      ColumnVector vector, int from, int rows, long[] valid, double[] into) {
    boolean dense = !vector.hasNull();
    for (int row = 0; row < rows; row++) {
      into[row] = dense || Bits.get(valid, row) ? vector.getDouble(from + row) : 0;
    }
  }
}
