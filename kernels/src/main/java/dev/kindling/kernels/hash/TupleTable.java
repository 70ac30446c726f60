package dev.kindling.kernels.hash;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct tuples of longs from 0. It finds them by a {@link DirectIndex} while they are
 * dense enough, and else by hash; each time that either is outgrown, it chooses again.
 */
final class TupleTable {
  private static final long[] NO_SLOTS = {};

  private final int width;
  private final boolean compact;
  private long[] stored = {};
  private int size;
  private @Nullable DirectIndex direct;
  private long[] slots = NO_SLOTS;

  TupleTable(int width, boolean compact) {
    this.width = width;
    this.compact = compact;
  }

  int size() {
    return size;
  }

  long retainedBytes() {
    return 8L * stored.length + 8L * slots.length + (direct == null ? 0 : direct.retainedBytes());
  }

  /** The arrays that it is likely to allocate to take so many new tuples. */
  long growth(int rows) {
    long words = (long) (size + rows) * width;
    long bytes = words > stored.length ? 8 * grownStore(words) : 0;
    long index = 8L * HashSlots.lengthFor(size + rows);
    // A direct index is dropped before its successor is made.
    return bytes
        + (direct != null
            ? Math.max(direct.retainedBytes() / 2, index - direct.retainedBytes())
            : index > 8L * slots.length ? index : 0);
  }

  long[] column(int position, int from, int rows) {
    long[] codes = new long[rows];
    for (int i = 0; i < rows; i++) {
      codes[i] = stored[(from + i) * width + position];
    }
    return codes;
  }

  void insert(Tuples tuples, int[] ids) {
    reserve(tuples.rows);
    boolean fits =
        direct != null
            ? direct.place(tuples)
            : HashSlots.lengthFor(size + tuples.rows) <= slots.length;
    if (!fits) {
      reindex(tuples);
    }
    DirectIndex index = direct;
    if (index == null) {
      lookUpByHash(tuples, true, ids);
    } else if (!index.read(tuples, ids)) {
      for (int row = 0; row < tuples.rows; row++) {
        if (ids[row] < 0) {
          ids[row] = index.claim(tuples.places[row], size);
          if (ids[row] == size) {
            append(tuples.codes, row);
          }
        }
      }
    }
  }

  void find(Tuples tuples, int[] ids) {
    if (size == 0) {
      Arrays.fill(ids, 0, tuples.rows, -1);
    } else if (direct != null) {
      direct.place(tuples);
      direct.read(tuples, ids);
    } else {
      lookUpByHash(tuples, false, ids);
    }
  }

  /**
   * Tries each tuple's first slot in loops without a branch, whose cache misses overlap, and then
   * searches for those that this has not settled.
   */
  private void lookUpByHash(Tuples tuples, boolean add, int[] ids) {
    int rows = tuples.rows;
    long[] hashes = tuples.places;
    int[] pending = tuples.pending;
    Arrays.fill(hashes, 0, rows, 0);
    for (long[] codes : tuples.codes) {
      mix(codes, hashes, rows);
    }
    readFirstSlots(hashes, rows, ids, pending);
    for (int k = 0; k < width; k++) {
      compare(k, tuples.codes[k], rows, ids, pending);
    }
    int count = listUnsettled(rows, add ? 0 : -1, ids, pending);
    for (int i = 0; i < count; i++) {
      int row = pending[i];
      ids[row] = search(HashSlots.hash(hashes[row]), tuples.codes, row, add);
    }
  }

  private static void mix(long[] codes, long[] hashes, int rows) {
    for (int row = 0; row < rows; row++) {
      hashes[row] = KeyHash.mix(hashes[row], codes[row]);
    }
  }

  /** Marks a row with -1 if its slot is empty or has another hash. */
  private void readFirstSlots(long[] hashes, int rows, int[] ids, int[] marks) {
    for (int row = 0; row < rows; row++) {
      int hash = HashSlots.hash(hashes[row]);
      long slot = slots[HashSlots.first(slots, hash)];
      int differs = HashSlots.hash(slot) ^ hash;
      ids[row] = HashSlots.number(slot);
      marks[row] = (differs | -differs | HashSlots.number(slot)) >> 31;
    }
  }

  /** A row that is marked already is compared with the first tuple, which is in the cache. */
  private void compare(int position, long[] codes, int rows, int[] ids, int[] marks) {
    for (int row = 0; row < rows; row++) {
      long differs = stored[(ids[row] & ~marks[row]) * width + position] ^ codes[row];
      marks[row] |= (int) ((differs | -differs) >> 63);
    }
  }

  /**
   * Turns the marks into a list of rows. With {@code emptySettles} -1, an empty slot is an answer.
   */
  private static int listUnsettled(int rows, int emptySettles, int[] ids, int[] marks) {
    int count = 0;
    for (int row = 0; row < rows; row++) {
      int unsettled = marks[row] & ~(ids[row] >> 31 & emptySettles);
      marks[count] = row;
      count -= unsettled;
    }
    return count;
  }

  private int search(int hash, long[][] codes, int row, boolean add) {
    int position = HashSlots.first(slots, hash);
    for (long slot = slots[position]; slot != 0; slot = slots[position]) {
      if (HashSlots.hash(slot) == hash && holds(HashSlots.number(slot), codes, row)) {
        return HashSlots.number(slot);
      }
      position = HashSlots.next(slots, position);
    }
    if (!add) {
      return -1;
    }
    slots[position] = HashSlots.of(hash, size);
    append(codes, row);
    return size - 1;
  }

  private boolean holds(int number, long[][] codes, int row) {
    long difference = 0;
    for (int k = 0; k < width; k++) {
      difference |= stored[number * width + k] ^ codes[k][row];
    }
    return difference == 0;
  }

  private void append(long[][] codes, int row) {
    for (int k = 0; k < width; k++) {
      stored[size * width + k] = codes[k][row];
    }
    size++;
  }

  private void reserve(int rows) {
    long words = (long) (size + rows) * width;
    if (words > stored.length) {
      stored = Arrays.copyOf(stored, Math.toIntExact(grownStore(words)));
    }
  }

  private long grownStore(long words) {
    return Math.max(words, Math.min(Integer.MAX_VALUE - 16, 2L * stored.length));
  }

  /** Makes an index that has room for these tuples too, and places them if it is direct. */
  private void reindex(Tuples tuples) {
    long[] least = new long[width];
    long[] greatest = new long[width];
    Arrays.fill(least, Long.MAX_VALUE);
    Arrays.fill(greatest, Long.MIN_VALUE);
    for (int k = 0; k < width; k++) {
      extend(least, greatest, k, tuples.codes[k], 0, 1, tuples.rows);
    }
    int count = size + tuples.rows;
    long cells = DirectIndex.maxCells(count, compact);
    // The new tuples alone are often too sparse, and that spares reading all the others.
    if (DirectIndex.covering(least, greatest, cells, null) == null) {
      direct = null;
    } else {
      for (int k = 0; k < width; k++) {
        extend(least, greatest, k, stored, k, width, size);
      }
      direct = DirectIndex.covering(least, greatest, cells, direct);
    }
    if (direct != null) {
      slots = NO_SLOTS;
      direct.fill(stored, size);
      direct.place(tuples);
    } else if (slots.length > 0) {
      slots = HashSlots.grown(slots, HashSlots.lengthFor(count));
    } else {
      hashAll(HashSlots.lengthFor(count));
    }
  }

  private static void extend(
      long[] least, long[] greatest, int position, long[] codes, int first, int step, int count) {
    long low = least[position];
    long high = greatest[position];
    for (int i = 0; i < count; i++) {
      long code = codes[first + i * step];
      if (code != KeyEncoder.NULL) {
        low = Math.min(low, code);
        high = Math.max(high, code);
      }
    }
    least[position] = low;
    greatest[position] = high;
  }

  private void hashAll(int length) {
    slots = new long[length];
    for (int number = 0; number < size; number++) {
      long hash = 0;
      for (int k = 0; k < width; k++) {
        hash = KeyHash.mix(hash, stored[number * width + k]);
      }
      HashSlots.add(slots, HashSlots.of(HashSlots.hash(hash), number));
    }
  }
}
