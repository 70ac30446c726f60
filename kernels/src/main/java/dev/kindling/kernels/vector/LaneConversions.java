package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;

/** Converts between the longs of a {@link FlatVector} and the lanes of a kernel's column. */
final class LaneConversions {
  private LaneConversions() {}

  static void fill(ValueType type, long[] values, int from, int rows, Column into) {
    switch (into.lane()) {
      case BOOL -> {
        long[] bits = into.bits();
        for (int first = 0; first < rows; first += Long.SIZE) {
          long word = 0;
          for (int row = first, end = Math.min(rows, first + Long.SIZE); row < end; row++) {
            word |= (values[from + row] & 1) << row;
          }
          bits[first >>> 6] = word;
        }
      }
      case INT -> {
        int[] ints = into.ints();
        for (int row = 0; row < rows; row++) {
          ints[row] = (int) values[from + row];
        }
      }
      case LONG -> System.arraycopy(values, from, into.longs(), 0, rows);
      case DOUBLE -> {
        double[] doubles = into.doubles();
        if (type == ValueType.FLOAT) {
          for (int row = 0; row < rows; row++) {
            doubles[row] = Float.intBitsToFloat((int) values[from + row]);
          }
        } else {
          for (int row = 0; row < rows; row++) {
            doubles[row] = Double.longBitsToDouble(values[from + row]);
          }
        }
      }
    }
  }

  /** As {@link #fill}, from {@code values[ids[from]]} on, in one pass for the common types. */
  static void fill(ValueType type, long[] values, int[] ids, int from, int rows, Column into) {
    if (into.lane() == Lane.INT) {
      int[] ints = into.ints();
      for (int row = 0; row < rows; row++) {
        ints[row] = (int) values[ids[from + row]];
      }
      return;
    }
    if (type == ValueType.DOUBLE) {
      double[] doubles = into.doubles();
      for (int row = 0; row < rows; row++) {
        doubles[row] = Double.longBitsToDouble(values[ids[from + row]]);
      }
      return;
    }
    long[] longs = into.lane() == Lane.LONG ? into.longs() : new long[rows];
    for (int row = 0; row < rows; row++) {
      longs[row] = values[ids[from + row]];
    }
    if (into.lane() != Lane.LONG) {
      fill(type, longs, 0, rows, into);
    }
  }

  /** A column's values as longs: its own array, if that holds longs. */
  static long[] widen(ValueType type, Column column, int rows) {
    if (column.lane() == Lane.LONG) {
      return column.longs();
    }
    long[] values = new long[rows];
    if (column.lane() == Lane.INT) {
      int[] ints = column.ints();
      for (int row = 0; row < rows; row++) {
        values[row] = ints[row];
      }
    } else if (column.lane() == Lane.BOOL) {
      long[] bits = column.bits();
      for (int row = 0; row < rows; row++) {
        values[row] = bits[row >>> 6] >>> row & 1;
      }
    } else if (type == ValueType.FLOAT) {
      double[] doubles = column.doubles();
      for (int row = 0; row < rows; row++) {
        values[row] = Float.floatToRawIntBits((float) doubles[row]);
      }
    } else {
      double[] doubles = column.doubles();
      for (int row = 0; row < rows; row++) {
        values[row] = Double.doubleToRawLongBits(doubles[row]);
      }
    }
    return values;
  }
}
