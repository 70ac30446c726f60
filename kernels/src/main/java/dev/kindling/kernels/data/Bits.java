package dev.kindling.kernels.data;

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
