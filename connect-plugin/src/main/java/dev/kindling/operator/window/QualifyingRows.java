package dev.kindling.operator.window;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Vector;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/**
 * The rows that a function takes notice of.
 *
 * @param condition the column of its FILTER clause, or {@link #NO_CONDITION}
 * @param notNull the columns in which it skips nulls
 */
record QualifyingRows(int condition, List<Integer> notNull) implements Serializable {
  static final int NO_CONDITION = -1;

  /** For each row, and for the end, how many rows before it pass. */
  int[] countBefore(Batch batch) {
    long[] passing = new long[Bits.words(batch.size())];
    Arrays.fill(passing, -1L);
    for (int column : notNull) {
      dropNulls(batch.column(column), passing);
    }
    if (condition != NO_CONDITION) {
      FlatVector truth = batch.column(condition).flat();
      dropNulls(truth, passing);
      for (int row = 0; row < batch.size(); row++) {
        passing[row >>> 6] &= ~((~truth.values()[row] & 1) << row);
      }
    }
    int[] counts = new int[batch.size() + 1];
    for (int row = 0, count = 0; row < batch.size(); row++) {
      count += (int) (passing[row >>> 6] >>> row) & 1;
      counts[row + 1] = count;
    }
    return counts;
  }

  /** The rows that pass, from the result of {@link #countBefore}. */
  static int[] passing(int[] counts) {
    int[] rows = new int[counts[counts.length - 1] + 1];
    for (int row = 0; row < counts.length - 1; row++) {
      rows[counts[row]] = row;
    }
    return rows;
  }

  /** A bitmap of the frames in which a row passes. */
  static long[] occupied(int[] counts, FrameBounds frames) {
    int[] starts = frames.starts();
    int[] ends = frames.ends();
    long[] bits = new long[Bits.words(starts.length)];
    for (int row = 0; row < starts.length; row++) {
      bits[row >>> 6] |= (counts[ends[row]] > counts[starts[row]] ? 1L : 0L) << row;
    }
    return bits;
  }

  private static void dropNulls(Vector column, long[] passing) {
    long[] valid = column.validity();
    for (int word = 0; valid != null && word < passing.length; word++) {
      passing[word] &= valid[word];
    }
  }
}
