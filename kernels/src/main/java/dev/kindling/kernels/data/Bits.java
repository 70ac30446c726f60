package dev.kindling.kernels.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bitmaps of rows in {@code long} words. */
public final class Bits {
  private Bits() {}

  /** The words that hold this many rows. */
  public static int words(int rows) {
    return (rows + 63) >>> 6;
  }

  public static boolean get(long[] bits, int row) {
    return (bits[row >>> 6] >>> row & 1) != 0;
  }

  public static void set(long[] bits, int row, boolean value) {
    bits[row >>> 6] = (bits[row >>> 6] & ~(1L << row)) | ((value ? 1L : 0L) << row);
  }

  /** Sets the first {@code rows} bits and clears the rest. */
  public static void setFirst(long[] bits, int rows) {
    for (int word = 0; word < bits.length; word++) {
      int left = rows - word * Long.SIZE;
      bits[word] = left >= Long.SIZE ? -1L : left <= 0 ? 0 : (1L << left) - 1;
    }
  }

  /** Whether the first {@code rows} bits are all set. */
  public static boolean allSet(long[] bits, int rows) {
    long missing = (rows & 63) == 0 ? 0 : ~bits[rows >>> 6] << -rows;
    for (int word = 0; word < rows >>> 6; word++) {
      missing |= ~bits[word];
    }
    return missing == 0;
  }

  /**
   * Copies a run of bits to the start of {@code into}. Null stands for a bitmap with all bits set.
   * The bits after the run may get any value.
   */
  public static void copy(long @Nullable [] bits, int from, int rows, long[] into) {
    int first = from >>> 6;
    if (bits == null) {
      Arrays.fill(into, 0, words(rows), -1L);
    } else if ((from & 63) == 0) {
      System.arraycopy(bits, first, into, 0, words(rows));
    } else {
      for (int word = 0; word < words(rows); word++) {
        long next = first + word + 1 < bits.length ? bits[first + word + 1] : 0;
        into[word] = bits[first + word] >>> from | next << -from;
      }
    }
  }

  public static int count(long[] bits) {
    int count = 0;
    for (long word : bits) {
      count += Long.bitCount(word);
    }
    return count;
  }

  /** Lists the set rows in order, and returns how many there are. */
  public static int list(long[] bits, int[] rows) {
    int count = 0;
    for (int word = 0; word < bits.length; word++) {
      long left = bits[word];
      // With a count to run to, C2 unrolls the loop.
      for (int end = count + Long.bitCount(left); count < end; count++, left &= left - 1) {
        rows[count] = lowest(word, left);
      }
    }
    return count;
  }

  /** The row of the lowest bit that is set in a word of a bitmap. */
  public static int lowest(int word, long bits) {
    return word * Long.SIZE + Long.numberOfTrailingZeros(bits);
  }
}
