package dev.kindling.source.cache;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Copies of one batch's rows, end to end, which are then encoded a column at a time. */
final class StagedRows {
  private final int nullWords;
  private long[] words = new long[64];
  private int[] starts = new int[16];
  private int count;
  private int used;

  StagedRows(int columns) {
    nullWords = UnsafeRow.calculateBitSetWidthInBytes(columns) / Long.BYTES;
  }

  void clear() {
    count = 0;
    used = 0;
  }

  void add(UnsafeRow row) {
    int end = used + Math.ceilDiv(row.getSizeInBytes(), Long.BYTES);
    if (end > words.length) {
      words = Arrays.copyOf(words, Math.max(end, 2 * used));
    }
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
    }
    row.writeToMemory(words, address(used));
    starts[count++] = used;
    used = end;
  }

  int count() {
    return count;
  }

  long bytes() {
    return (long) used * Long.BYTES;
  }

  boolean isNull(int row, int column) {
    return (words[starts[row] + (column >>> 6)] >>> column & 1) != 0;
  }

  long slot(int row, int column) {
    return words[starts[row] + nullWords + column];
  }

  /** A view on a value that lies behind the slots. It need not be text. */
  UTF8String value(int row, int column) {
    long offsetAndSize = slot(row, column);
    return UTF8String.fromAddress(
        words, address(starts[row]) + (offsetAndSize >>> 32), (int) offsetAndSize);
  }

  private static long address(int word) {
    return Platform.LONG_ARRAY_OFFSET + (long) word * Long.BYTES;
  }
}
