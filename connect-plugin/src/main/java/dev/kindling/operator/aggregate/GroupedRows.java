package dev.kindling.operator.aggregate;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Selection;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some rows of a batch, each with its group. */
final class GroupedRows {
  /** With no more groups than this, a vector pass for each beats one scalar pass. */
  static final int FEW_GROUPS = 8;

  private static final int[] EVERY = IntStream.range(0, Block.ROWS).toArray();

  final long[] bits = new long[Block.WORDS];

  /** In the order of {@link #list}. All are 0 without {@code GROUP BY}. */
  final int[] groups = new int[Block.ROWS];

  final boolean grouped;

  /** The rows of the whole batch. */
  int size;

  int count;

  /** No group's number is as high as this. */
  int groupCount = 1;

  private final int[] listed = new int[Block.ROWS];
  private boolean isListed;
  private long[] byRow = {};
  private boolean isByRow;

  GroupedRows(boolean grouped) {
    this.grouped = grouped;
  }

  /** Null selects every row. */
  void select(int rows, long @Nullable [] selected) {
    size = rows;
    Bits.setFirst(bits, rows);
    for (int word = 0; selected != null && word < Block.WORDS; word++) {
      bits[word] &= selected[word];
    }
    count = Bits.count(bits);
    isListed = false;
    isByRow = false;
  }

  /** Becomes those of other rows whose bits are kept. */
  void narrow(GroupedRows all, long[] kept) {
    select(all.size, kept);
    groupCount = all.groupCount;
    if (grouped) {
      int[] rows = all.list();
      for (int i = 0, next = 0; next < count; i++) {
        listed[next] = rows[i];
        groups[next] = all.groups[i];
        next += (int) (kept[rows[i] >>> 6] >>> rows[i]) & 1;
      }
      isListed = true;
    }
  }

  /** The first {@link #count} entries are the rows, in order. */
  int[] list() {
    if (count == size) {
      return EVERY;
    }
    if (!isListed) {
      Bits.list(bits, listed);
      isListed = true;
    }
    return listed;
  }

  /** These rows of a batch, good until others are selected. */
  Batch of(Batch batch) {
    return count == size ? batch : batch.select(new Selection(list(), count));
  }

  /** Whether it pays to take the groups one at a time. */
  boolean hasFewGroups() {
    return !grouped || groupCount <= FEW_GROUPS * count / Block.ROWS;
  }

  /** The wrapping sum of a group's values. C2 vectorises the loop. */
  long sum(long[] values, int group) {
    long[] of = groupsByRow();
    long total = 0;
    for (int row = 0, end = size; row < end; row++) {
      total += values[row] & ((of[row] ^ group) - 1) >> 63;
    }
    return total;
  }

  /** Adds so much to a group's count for each of its rows. */
  void count(long[] counts, int each) {
    if (!grouped) {
      counts[0] += (long) each * count;
    } else if (hasFewGroups()) {
      for (int group = 0; group < groupCount; group++) {
        counts[group] += each * countOf(group);
      }
    } else {
      for (int i = 0; i < count; i++) {
        counts[groups[i]] += each;
      }
    }
  }

  private long countOf(int group) {
    long[] of = groupsByRow();
    long total = 0;
    for (int row = 0; row < Block.ROWS; row++) {
      total += ((of[row] ^ group) - 1) >>> 63;
    }
    return total;
  }

  /** The group of each row of the batch. A row that is not among these has a number of no group. */
  private long[] groupsByRow() {
    if (!isByRow) {
      if (byRow.length == 0) {
        byRow = new long[Block.ROWS];
      }
      Arrays.fill(byRow, Integer.MAX_VALUE);
      int[] rows = list();
      for (int i = 0; i < count; i++) {
        byRow[rows[i]] = groups[i];
      }
      isByRow = true;
    }
    return byRow;
  }
}
