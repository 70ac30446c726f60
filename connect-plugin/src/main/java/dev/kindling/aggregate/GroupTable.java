package dev.kindling.aggregate;

import dev.kindling.kernels.data.Block;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct tuples of some longs from 0, in the order in which they first come. */
final class GroupTable {
  /** Tuples with this many significant bits in all are their own index. */
  private static final int DIRECT_BITS = 14;

  /** 2^64 over the golden ratio. */
  private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

  private final int width;
  private final long[] mixed = new long[Block.ROWS];
  private final long[] differences = new long[Block.ROWS];
  private final IntConsumer onNewHash;
  private long[] slots = {};
  private long[] tuples = {};
  private int size;

  /** For each position in a tuple, the most bits that it has needed. */
  private final int[] bits;

  /** By a tuple's bits, its number plus one; null once tuples have too many. */
  private int @Nullable [] direct = new int[1];

  GroupTable(int width, IntConsumer onNewHash) {
    this.width = width;
    this.onNewHash = onNewHash;
    bits = new int[width];
  }

  int size() {
    return size;
  }

  long get(int group, int position) {
    return tuples[group * width + position];
  }

  /** Makes room for a number of tuples that is a power of two. */
  void resize(int groups) {
    slots = Slots.grown(slots, 2 * groups);
    tuples = Arrays.copyOf(tuples, groups * width);
  }

  long bytesPerGroup() {
    return (2L + width) * Long.BYTES;
  }

  /** Finds or adds the tuple {@code (columns[0][i], columns[1][i], …)} for each i. */
  void assign(long[][] columns, int count, int[] groups) {
    int[] index = directIndex(columns, count);
    if (index == null) {
      assignByHash(columns, count, groups);
      return;
    }
    Arrays.fill(mixed, 0, count, 0);
    for (int position = 0; position < width; position++) {
      long[] column = columns[position];
      int shift = bits[position];
      for (int i = 0; i < count; i++) {
        mixed[i] = mixed[i] << shift | column[i];
      }
    }
    for (int i = 0; i < count; i++) {
      int known = index[(int) mixed[i]];
      groups[i] = known > 0 ? known - 1 : learn(index, columns, i);
    }
  }

  /**
   * Tries each tuple's first slot in loops without a branch, whose cache misses overlap, and then
   * searches for those that were not there.
   */
  private void assignByHash(long[][] columns, int count, int[] groups) {
    Arrays.fill(mixed, 0, count, 0);
    for (long[] column : columns) {
      for (int i = 0; i < count; i++) {
        mixed[i] = mix(mixed[i], column[i]);
      }
    }
    for (int i = 0; i < count; i++) {
      int number = Slots.number(slots[Slots.first(slots, Slots.hash(mixed[i]))]);
      differences[i] = number >> 31;
      groups[i] = number & ~(number >> 31);
    }
    for (int position = 0; position < width; position++) {
      long[] column = columns[position];
      for (int i = 0; i < count; i++) {
        differences[i] |= tuples[groups[i] * width + position] ^ column[i];
      }
    }
    for (int i = 0; i < count; i++) {
      if (differences[i] != 0) {
        groups[i] = find(mixed[i], columns, i);
      }
    }
  }

  private int @Nullable [] directIndex(long[][] columns, int count) {
    if (direct == null) {
      return null;
    }
    int total = 0;
    for (int position = 0; position < width; position++) {
      long[] column = columns[position];
      long all = 0;
      for (int i = 0; i < count; i++) {
        all |= column[i];
      }
      bits[position] = Math.max(bits[position], Long.SIZE - Long.numberOfLeadingZeros(all));
      total += bits[position];
    }
    if (total > DIRECT_BITS) {
      direct = null;
    } else if (direct.length != 1 << total) {
      direct = new int[1 << total];
    }
    return direct;
  }

  private int learn(int[] index, long[][] columns, int i) {
    long hash = 0;
    for (long[] column : columns) {
      hash = mix(hash, column[i]);
    }
    int group = find(hash, columns, i);
    index[(int) mixed[i]] = group + 1;
    return group;
  }

  private int find(long longHash, long[][] columns, int i) {
    int hash = Slots.hash(longHash);
    int position = Slots.first(slots, hash);
    for (long slot; (slot = slots[position]) != 0; position = Slots.next(slots, position)) {
      if (Slots.hash(slot) == hash && holds(Slots.number(slot), columns, i)) {
        return Slots.number(slot);
      }
    }
    slots[position] = Slots.of(hash, size);
    for (int k = 0; k < width; k++) {
      tuples[size * width + k] = columns[k][i];
    }
    onNewHash.accept(hash);
    return size++;
  }

  private boolean holds(int group, long[][] columns, int i) {
    long difference = 0;
    for (int k = 0; k < width; k++) {
      difference |= tuples[group * width + k] ^ columns[k][i];
    }
    return difference == 0;
  }

  /** A product carries low bits upwards only, so the upper half is folded down between two. */
  private static long mix(long hash, long value) {
    long product = (hash + value) * SPREAD;
    return (product ^ product >>> Integer.SIZE) * SPREAD;
  }
}
