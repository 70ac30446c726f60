package dev.kindling.kernels.hash;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * The build side of a join: its rows, and for each distinct key the list of the rows that have it.
 * Keys are equal when their bits are, and a key with a null in it equals nothing. It never changes,
 * so many threads may probe it.
 */
public final class JoinTable {
  /** About the most that indexing takes for each row with one or two fixed-width keys. */
  public static final int INDEX_BYTES_PER_ROW = 48;

  /** A bitmap this much wider than the rows are many takes 24 bytes a row, as a hash table does. */
  private static final long BITMAP_VALUES_PER_ROW = 128;

  /** A bitmap of this many values takes 3 MB, and well under a millisecond to set up. */
  private static final long SMALL_BITMAP = 1 << 24;

  /** Setting up so many values of a bitmap costs less than hashing a few rows. */
  private static final long SETUP_VALUES_PER_ROW = 1024;

  private final Batch rows;
  private final JoinIndex index;

  /** Where each key's rows start in {@link #byKey}, and then their end; null if keys are unique. */
  private final int @Nullable [] offsets;

  private final int[] byKey;

  /** Whether each key's number is its only row's, which spares a probe one random read. */
  private final boolean idsAreRows;

  /** Looks keys up, for one thread. */
  @FunctionalInterface
  public interface Finder {
    /**
     * Lists the rows whose keys the table has, in order, and beside each its key's number. Both
     * arrays must be as long as the batch, which has at most {@link Batch#MAX_ROWS} rows.
     *
     * @return how many it listed
     */
    int find(Batch keys, int[] rows, int[] ids);
  }

  /**
   * Takes the rows over: their arrays must never change again.
   *
   * @param shared whether many tasks will probe it, so that a larger index pays
   */
  public JoinTable(Batch rows, int[] keyColumns, boolean shared) {
    this.rows = rows;
    int[] ids = new int[rows.size()];
    index = index(rows.project(keyColumns), ids, shared);
    int indexed = 0;
    int moved = 0;
    for (int row = 0; row < ids.length; row++) {
      indexed += ~ids[row] >>> 31;
      moved |= ids[row] ^ row;
    }
    idsAreRows = moved == 0;
    offsets = indexed == index.size() ? null : ends(ids, index.size());
    byKey = idsAreRows ? ids : group(ids, indexed, offsets);
  }

  public Batch rows() {
    return rows;
  }

  public Finder finder() {
    return index.finder();
  }

  /** The number of distinct keys. */
  public int keys() {
    return index.size();
  }

  public boolean hasUniqueKeys() {
    return offsets == null;
  }

  /** The rows, key by key, and in their own order within a key. Read-only. */
  public int[] byKey() {
    return byKey;
  }

  /** Where a key's rows start in {@link #byKey}. They end where the next key's start. */
  public int start(int id) {
    return offsets == null ? id : offsets[id];
  }

  /** Replaces the numbers of keys with their rows. Only for a table that {@link #hasUniqueKeys}. */
  public void toRows(int[] ids, int count) {
    if (!idsAreRows) {
      for (int i = 0; i < count; i++) {
        ids[i] = byKey[ids[i]];
      }
    }
  }

  /** The heap that it holds beside its rows. */
  public long indexBytes() {
    long ints = (long) byKey.length + (offsets == null ? 0 : offsets.length);
    return index.retainedBytes() + Integer.BYTES * ints;
  }

  private static JoinIndex index(Batch keys, int[] ids, boolean shared) {
    if (keys.width() == 0 || keys.size() == 0) {
      return new JoinIndex.NoKeys(Math.min(1, keys.size()));
    }
    ValueType type = keys.column(0).type();
    if (keys.width() == 1 && type != ValueType.BYTES && type != ValueType.INT128) {
      long cheap = shared ? SMALL_BITMAP : SETUP_VALUES_PER_ROW * (keys.size() + 64L);
      long maxRange = Math.max(BITMAP_VALUES_PER_ROW * keys.size(), Math.min(SMALL_BITMAP, cheap));
      BitmapIndex bitmap =
          BitmapIndex.of(keys.column(0).flat(), Math.min(maxRange, Integer.MAX_VALUE), ids);
      if (bitmap != null) {
        return bitmap;
      }
    }
    return new HashedIndex(keys, ids);
  }

  /** Where each key's rows will end. {@link #group} moves each of them back to the start. */
  private static int[] ends(int[] ids, int keys) {
    int[] ends = new int[keys + 1];
    for (int id : ids) {
      if (id >= 0) {
        ends[id]++;
      }
    }
    for (int id = 1; id <= keys; id++) {
      ends[id] += ends[id - 1];
    }
    return ends;
  }

  private static int[] group(int[] ids, int indexed, int @Nullable [] ends) {
    int[] byKey = new int[indexed];
    for (int row = ids.length - 1; row >= 0; row--) {
      int id = ids[row];
      if (id >= 0) {
        byKey[ends == null ? id : --ends[id]] = row;
      }
    }
    return byKey;
  }
}
