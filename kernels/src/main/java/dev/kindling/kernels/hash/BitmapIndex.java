package dev.kindling.kernels.hash;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.FlatVector;
import org.jspecify.annotations.Nullable;

/**
 * One bit for each value between the least key and the greatest. A key's number is the count of set
 * bits before its own. Nothing is hashed and no lookup branches, and at a bit and a half a value it
 * stays in the processor's cache where a hash table of the same keys would not.
 */
final class BitmapIndex implements JoinIndex, JoinTable.Finder {
  private final long least;
  private final long range;
  private final long[] bits;

  /** For each word, the set bits in the words before it. */
  private final int[] before;

  private final int size;

  private BitmapIndex(FlatVector keys, long least, long range) {
    this.least = least;
    this.range = range;
    bits = new long[(int) (range >>> 6) + 1];
    long[] values = keys.values();
    long[] valid = keys.validity();
    for (int row = 0; row < keys.size(); row++) {
      if (valid == null || Bits.get(valid, row)) {
        long offset = values[row] - least;
        bits[(int) (offset >>> 6)] |= 1L << offset;
      }
    }
    before = new int[bits.length];
    int count = 0;
    for (int word = 0; word < bits.length; word++) {
      before[word] = count;
      count += Long.bitCount(bits[word]);
    }
    size = count;
  }

  /**
   * Indexes the keys and gives each row its key's number, or -1 for a null.
   *
   * @return null if the keys span more than {@code maxRange} values
   */
  static @Nullable BitmapIndex of(FlatVector keys, long maxRange, int[] ids) {
    long[] values = keys.values();
    long[] valid = keys.validity();
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int row = 0; row < keys.size(); row++) {
      if (valid == null || Bits.get(valid, row)) {
        least = Math.min(least, values[row]);
        greatest = Math.max(greatest, values[row]);
      }
    }
    if (least <= greatest && Long.compareUnsigned(greatest - least, maxRange) >= 0) {
      return null;
    }
    BitmapIndex index = new BitmapIndex(keys, least, least > greatest ? 0 : greatest - least + 1);
    for (int row = 0; row < keys.size(); row++) {
      ids[row] = valid == null || Bits.get(valid, row) ? index.rank(values[row]) : -1;
    }
    return index;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long retainedBytes() {
    return (long) (Long.BYTES + Integer.BYTES) * bits.length;
  }

  @Override
  public JoinTable.Finder finder() {
    return this;
  }

  @Override
  public int find(Batch keys, int[] rows, int[] ids) {
    FlatVector flat = keys.column(0).flat();
    long[] values = flat.values();
    int count = listPresent(values, keys.size(), rows);
    long[] valid = flat.validity();
    if (valid != null) {
      count = keepValid(valid, rows, count);
    }
    if (size == range) {
      for (int i = 0; i < count; i++) {
        ids[i] = (int) (values[rows[i]] - least);
      }
    } else {
      for (int i = 0; i < count; i++) {
        ids[i] = rank(values[rows[i]]);
      }
    }
    return count;
  }

  private int listPresent(long[] values, int length, int[] rows) {
    int count = 0;
    for (int row = 0; row < length; row++) {
      long offset = values[row] - least;
      // All ones if 0 <= offset < range, and else zero.
      long inside = ((offset - range) & ~offset) >> 63;
      rows[count] = row;
      count += (int) (bits[(int) ((offset & inside) >>> 6)] >>> offset & inside & 1);
    }
    return count;
  }

  private static int keepValid(long[] valid, int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += (int) (valid[row >>> 6] >>> row & 1);
    }
    return kept;
  }

  private int rank(long value) {
    long offset = value - least;
    int word = (int) (offset >>> 6);
    return before[word] + Long.bitCount(bits[word] & ~(-1L << offset));
  }
}
