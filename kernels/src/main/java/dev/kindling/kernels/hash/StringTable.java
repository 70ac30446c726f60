package dev.kindling.kernels.hash;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Numbers distinct byte strings from 0, null among them, and keeps copies of them end to end. */
final class StringTable {
  private static final int MAX_BYTES = Integer.MAX_VALUE - 64;

  /** Spare bytes at the end, so that strings can be copied and compared in whole words. */
  private static final int PADDING = 32;

  /** A table with more slots than this does not stay in the processor's cache. */
  private static final int CACHED_SLOTS = 1 << 14;

  /**
   * The rows whose cache lines are fetched together: three lines each, which fill a first-level
   * cache.
   */
  private static final int RUN = 128;

  private long[] slots = new long[8];
  private int[] offsets = new int[2];
  private byte[] data = new byte[PADDING];
  private int size;
  private int nullId = -1;
  private @Nullable BytesVector snapshot;

  int size() {
    return size;
  }

  /** It is -1 until a null has been added. */
  int nullId() {
    return nullId;
  }

  long retainedBytes() {
    return 8L * slots.length + 4L * offsets.length + data.length;
  }

  /** The arrays that it would allocate to take so many new strings. */
  long growth(int strings, long bytes) {
    int length = HashSlots.lengthFor(size + strings);
    long end = offsets[size] + bytes + PADDING;
    return (length > slots.length ? 8L * length : 0)
        + (size + strings >= offsets.length ? 8L * (size + strings) : 0)
        + (end > data.length ? grownData(end) : 0);
  }

  /** Gives each row its string's number. A new string is added, or else gets -1. */
  void lookUp(BytesVector strings, boolean add, int[] ids) {
    int rows = strings.size();
    if (add) {
      reserve(rows);
    }
    byte[] source = strings.data();
    int[] starts = strings.starts();
    int[] lengths = strings.lengths();
    long[] valid = strings.validity();
    for (int from = 0; from < rows; from += RUN) {
      int to = Math.min(rows, from + RUN);
      for (int row = from; row < to; row++) {
        ids[row] = HashSlots.hash(KeyHash.of(source, starts[row], lengths[row]));
      }
      if (slots.length > CACHED_SLOTS) {
        prefetch(ids, lengths, from, to);
      }
      for (int row = from; row < to; row++) {
        ids[row] =
            valid == null || Bits.get(valid, row)
                ? lookUp(ids[row], source, starts[row], lengths[row], add)
                : lookUpNull(add);
      }
    }
  }

  int lookUp(byte[] string, boolean add) {
    if (add) {
      reserve(1);
    }
    return lookUp(
        HashSlots.hash(KeyHash.of(string, 0, string.length)), string, 0, string.length, add);
  }

  /** The strings with these numbers. They stay good, since bytes are only ever appended. */
  BytesVector strings(int[] ids) {
    int[] starts = new int[ids.length];
    int[] lengths = new int[ids.length];
    for (int i = 0; i < ids.length; i++) {
      starts[i] = offsets[ids[i]];
      lengths[i] = offsets[ids[i] + 1] - starts[i];
    }
    return new BytesVector(ids.length, data, starts, lengths, validity(ids));
  }

  /** As {@link #strings}, with the same entries for as long as no string is added. */
  DictionaryVector dictionary(int[] ids) {
    BytesVector entries = snapshot;
    if (entries == null || entries.size() != size) {
      entries = strings(Selection.range(0, size).rows());
      snapshot = entries;
    }
    return new DictionaryVector(entries, ids.length, ids, validity(ids));
  }

  private long @Nullable [] validity(int[] ids) {
    if (nullId < 0) {
      return null;
    }
    long[] valid = new long[Bits.words(ids.length)];
    for (int i = 0; i < ids.length; i++) {
      valid[i >>> 6] |= (ids[i] == nullId ? 0L : 1L) << i;
    }
    return Bits.allSet(valid, ids.length) ? null : valid;
  }

  /**
   * Reads what the searches will read, in loops without a branch, whose cache misses overlap. Java
   * has no prefetch instruction, so the values go into an array to keep the reads alive.
   */
  private void prefetch(int[] hashes, int[] lengths, int from, int to) {
    int[] found = new int[to - from];
    for (int i = 0; i < found.length; i++) {
      int hash = hashes[from + i];
      long slot = slots[HashSlots.first(slots, hash)];
      int differs = HashSlots.hash(slot) ^ hash;
      found[i] = Math.max(HashSlots.number(slot), 0) & ~((differs | -differs) >> 31);
    }
    for (int i = 0; i < found.length; i++) {
      found[i] = offsets[found[i]];
    }
    // A string often ends in the line after its first.
    for (int i = 0; i < found.length; i++) {
      found[i] =
          data[found[i]] + data[found[i] + Math.min(lengths[from + i], data.length - 1 - found[i])];
    }
  }

  private int lookUp(int hash, byte[] source, int start, int length, boolean add) {
    int position = HashSlots.first(slots, hash);
    for (long slot = slots[position]; slot != 0; slot = slots[position]) {
      if (HashSlots.hash(slot) == hash) {
        int id = HashSlots.number(slot);
        int at = offsets[id];
        if (offsets[id + 1] - at == length && KeyHash.equal(data, at, source, start, length)) {
          return id;
        }
      }
      position = HashSlots.next(slots, position);
    }
    if (!add) {
      return -1;
    }
    int at = offsets[size];
    if (length > data.length - PADDING - at) {
      growData((long) at + length + PADDING);
    }
    VectorBuilder.copy(source, start, data, at, length);
    slots[position] = HashSlots.of(hash, size);
    offsets[size + 1] = at + length;
    return size++;
  }

  private int lookUpNull(boolean add) {
    if (add && nullId < 0) {
      offsets[size + 1] = offsets[size];
      nullId = size++;
    }
    return nullId;
  }

  private void reserve(int strings) {
    int length = HashSlots.lengthFor(size + strings);
    if (length > slots.length) {
      slots = HashSlots.grown(slots, length);
    }
    if (size + strings >= offsets.length) {
      offsets = Arrays.copyOf(offsets, Math.max(size + strings + 1, 2 * offsets.length));
    }
  }

  private void growData(long bytes) {
    if (bytes > MAX_BYTES) {
      throw new IllegalStateException("one hash table cannot hold " + bytes + " bytes of keys");
    }
    data = Arrays.copyOf(data, (int) grownData(bytes));
  }

  private long grownData(long bytes) {
    return Math.max(bytes, Math.min(MAX_BYTES, 2L * data.length));
  }
}
