package dev.kindling.kernels.hash;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An array with a cell for every tuple within a range of each column, so that finding one takes no
 * hash and no comparison. A column's last digit is for null.
 */
final class DirectIndex {
  private final long[] bases;
  private final long[] spans;

  /**
   * A tuple's number plus one, at its cell plus one. The first stays 0, for what is out of range.
   */
  private int[] numbers = {};

  private DirectIndex(long[] bases, long[] spans) {
    this.bases = bases;
    this.spans = spans;
  }

  /**
   * An index for these ranges, with no array yet; or null if it would have more cells than the
   * limit. A range that has outgrown an earlier index gets room to grow further on that side.
   */
  static @Nullable DirectIndex covering(
      long[] least, long[] greatest, long limit, @Nullable DirectIndex outgrown) {
    long[] bases = new long[least.length];
    long[] spans = new long[least.length];
    long cells = 1;
    for (int k = 0; k < least.length; k++) {
      if (least[k] > greatest[k]) {
        continue;
      }
      long range = greatest[k] - least[k];
      if (range < 0
          || range >= limit
          || least[k] < KeyEncoder.NULL / 2
          || greatest[k] > Long.MAX_VALUE / 2) {
        return null;
      }
      long low = least[k];
      long high = greatest[k];
      if (outgrown != null && outgrown.spans[k] > 0) {
        long top = outgrown.bases[k] + outgrown.spans[k] - 1;
        low = low < outgrown.bases[k] ? low - range / 2 : outgrown.bases[k];
        high = high > top ? high + range / 2 : top;
      }
      bases[k] = low;
      spans[k] = high - low + 1;
      cells *= spans[k] + 1;
      if (cells > limit) {
        return null;
      }
    }
    return new DirectIndex(bases, spans);
  }

  /**
   * As much heap as a hash table takes. Unless it must be compact, more up to 32 MB, and much more
   * within a second-level cache.
   */
  static long maxCells(long tuples, boolean compact) {
    long small =
        compact ? 0 : Math.max(Math.min(1 << 18, 1024 * tuples), Math.min(1 << 23, 32 * tuples));
    return Math.min(1 << 28, Math.max(small, 8 * tuples));
  }

  /** Allocates the array, and enters the tuples, which are stored one after another. */
  void fill(long[] stored, int count) {
    long cells = 1;
    for (long span : spans) {
      cells *= span + 1;
    }
    numbers = new int[(int) cells + 1];
    int width = spans.length;
    for (int number = 0; number < count; number++) {
      long cell = 0;
      for (int k = 0; k < width; k++) {
        long code = stored[number * width + k];
        cell = cell * (spans[k] + 1) + (code == KeyEncoder.NULL ? spans[k] : code - bases[k]);
      }
      numbers[(int) cell + 1] = number + 1;
    }
  }

  long retainedBytes() {
    return 4L * numbers.length;
  }

  /** Computes each row's cell, or -1 if it is out of range. Returns whether all are in range. */
  boolean place(Tuples tuples) {
    long[] cells = tuples.places;
    int rows = tuples.rows;
    Arrays.fill(cells, 0, rows, 0);
    long signs = 0;
    for (int k = 0; k < spans.length; k++) {
      signs =
          tuples.nullable[k]
              ? addNullableDigit(tuples.codes[k], bases[k], spans[k], cells, rows)
              : addDigit(tuples.codes[k], bases[k], spans[k], cells, rows);
    }
    return signs >= 0;
  }

  private static long addDigit(long[] codes, long base, long span, long[] cells, int rows) {
    long signs = 0;
    for (int row = 0; row < rows; row++) {
      long digit = codes[row] - base;
      long outside = (cells[row] | digit | (span - 1 - digit)) >> 63;
      cells[row] = (cells[row] * (span + 1) + digit) | outside;
      signs |= outside;
    }
    return signs;
  }

  private static long addNullableDigit(long[] codes, long base, long span, long[] cells, int rows) {
    long signs = 0;
    for (int row = 0; row < rows; row++) {
      long other = codes[row] ^ KeyEncoder.NULL;
      long present = (other | -other) >> 63;
      long digit = codes[row] - base;
      long outside = (cells[row] | ((digit | (span - 1 - digit)) & present)) >> 63;
      cells[row] = (cells[row] * (span + 1) + ((digit & present) | (span & ~present))) | outside;
      signs |= outside;
    }
    return signs;
  }

  /** Reads the numbers of placed rows, -1 where there is none. Returns whether all have one. */
  boolean read(Tuples tuples, int[] ids) {
    long[] cells = tuples.places;
    int signs = 0;
    for (int row = 0; row < tuples.rows; row++) {
      int id = numbers[(int) cells[row] + 1] - 1;
      ids[row] = id;
      signs |= id;
    }
    return signs >= 0;
  }

  /** The number in a cell, which gets the one offered if it is empty. */
  int claim(long cell, int offered) {
    int at = (int) cell + 1;
    if (numbers[at] == 0) {
      numbers[at] = offered + 1;
    }
    return numbers[at] - 1;
  }
}
