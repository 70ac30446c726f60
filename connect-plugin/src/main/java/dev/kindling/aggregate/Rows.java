package dev.kindling.aggregate;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Some rows of a block, each with its group. */
final class Rows {
  private static final int[] EVERY = IntStream.range(0, Block.ROWS).toArray();

  /** With no more groups than this, a vector pass for each beats one scalar pass. */
  static final int FEW_GROUPS = 8;

  final long[] bits = new long[Block.WORDS];

  /** In the order of {@link #list}. All are 0 without {@code GROUP BY}. */
  final int[] groups = new int[Block.ROWS];

  final boolean grouped;
  int count;

  /** No group's number is as high as this. */
  int groupCount = 1;

  private final int[] listed = new int[Block.ROWS];
  private boolean isListed;
  private final long[] byRow = new long[Block.ROWS];
  private boolean isByRow;

  Rows(boolean grouped) {
    this.grouped = grouped;
  }

  void select(long[] selected) {
    System.arraycopy(selected, 0, bits, 0, Block.WORDS);
    count = Bits.count(bits);
    isListed = false;
    isByRow = false;
  }

  /** The first {@link #count} entries are the rows, in order. */
  int[] list() {
    if (count == Block.ROWS) {
      return EVERY;
    }
    if (!isListed) {
      Bits.list(bits, listed);
      isListed = true;
    }
    return listed;
  }

  /** Whether it pays to take the groups one at a time. */
  boolean hasFewGroups() {
    return !grouped || groupCount <= FEW_GROUPS * count / Block.ROWS;
  }

  /** The group of each row of the block. A row that is not among these has a number of no group. */
  private long[] groupsByRow() {
    if (!isByRow) {
      Arrays.fill(byRow, Integer.MAX_VALUE);
      int[] rows = list();
      for (int i = 0; i < count; i++) {
        byRow[rows[i]] = groups[i];
      }
      isByRow = true;
    }
    return byRow;
  }

  /** The wrapping sum of a group's values. C2 vectorises the loop. */
  long sum(long[] values, int group) {
    long[] of = groupsByRow();
    long total = 0;
    for (int row = 0; row < Block.ROWS; row++) {
      total += values[row] & ((of[row] ^ group) - 1) >> 63;
    }
    return total;
  }

  long count(int group) {
    if (!grouped) {
      return count;
    }
    long[] of = groupsByRow();
    long total = 0;
    for (int row = 0; row < Block.ROWS; row++) {
      total += ((of[row] ^ group) - 1) >>> 63;
    }
    return total;
  }

  boolean areAllIn(long[] valid) {
    long missing = 0;
    for (int word = 0; word < Block.WORDS; word++) {
      missing |= bits[word] & ~valid[word];
    }
    return missing == 0;
  }

  /** Becomes those of other rows that are valid. */
  void narrow(Rows all, long[] valid) {
    for (int word = 0; word < Block.WORDS; word++) {
      bits[word] = all.bits[word] & valid[word];
    }
    count = Bits.count(bits);
    isListed = grouped;
    isByRow = false;
    groupCount = all.groupCount;
    if (grouped) {
      int[] rows = all.list();
      for (int i = 0, next = 0; next < count; i++) {
        listed[next] = rows[i];
        groups[next] = all.groups[i];
        next += (int) (valid[rows[i] >>> 6] >>> rows[i]) & 1;
      }
    }
  }
}
