package dev.kindling.aggregate;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import java.util.stream.IntStream;

/** Some rows of a block, each with its group. */
final class Rows {
  private static final int[] EVERY = IntStream.range(0, Block.ROWS).toArray();

  final long[] bits = new long[Block.WORDS];

  /** In the order of {@link #list}. All are 0 without {@code GROUP BY}. */
  final int[] groups = new int[Block.ROWS];

  final boolean grouped;
  int count;

  private final int[] listed = new int[Block.ROWS];
  private boolean isListed;

  Rows(boolean grouped) {
    this.grouped = grouped;
  }

  void select(long[] selected) {
    System.arraycopy(selected, 0, bits, 0, Block.WORDS);
    count = Bits.count(bits);
    isListed = false;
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
