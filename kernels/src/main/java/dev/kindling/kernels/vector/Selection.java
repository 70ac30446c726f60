package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Bits;
import org.jspecify.annotations.Nullable;

/**
 * A list of rows, in any order and with repeats. Lazy vectors read its array late, so that must not
 * change while they are in use. It is for one thread.
 */
public final class Selection {
  private final int[] rows;
  private final int count;

  // The columns of a batch ask for the same composition one after another.
  private @Nullable Selection inner;
  private @Nullable Selection composed;
  private int shift;
  private @Nullable Selection shifted;

  public Selection(int[] rows, int count) {
    this.rows = rows;
    this.count = count;
  }

  /** The rows whose bits are set, in order. */
  public static Selection of(long[] bits) {
    int[] rows = new int[Bits.count(bits)];
    return new Selection(rows, Bits.list(bits, rows));
  }

  public static Selection range(int from, int count) {
    int[] rows = new int[count];
    for (int i = 0; i < count; i++) {
      rows[i] = from + i;
    }
    return new Selection(rows, count);
  }

  /** The first {@link #count} are the rows. */
  public int[] rows() {
    return rows;
  }

  public int count() {
    return count;
  }

  /** Whether the rows are in order, and none is repeated. */
  public boolean ascends() {
    for (int i = 1; i < count; i++) {
      if (rows[i] <= rows[i - 1]) {
        return false;
      }
    }
    return true;
  }

  public long[] gather(long[] values) {
    long[] gathered = new long[count];
    for (int i = 0; i < gathered.length; i++) {
      gathered[i] = values[rows[i]];
    }
    return gathered;
  }

  public int[] gather(int[] values) {
    int[] gathered = new int[count];
    for (int i = 0; i < gathered.length; i++) {
      gathered[i] = values[rows[i]];
    }
    return gathered;
  }

  /** For a validity: null stands for all bits set, in the argument and in the result. */
  public long @Nullable [] gatherBits(long @Nullable [] bits) {
    if (bits == null) {
      return null;
    }
    long[] gathered = new long[Bits.words(count)];
    for (int first = 0; first < count; first += Long.SIZE) {
      long word = 0;
      for (int i = first, end = Math.min(count, first + Long.SIZE); i < end; i++) {
        word |= (bits[rows[i] >>> 6] >>> rows[i] & 1) << i;
      }
      gathered[first >>> 6] = word;
    }
    return Bits.allSet(gathered, count) ? null : gathered;
  }

  /** These rows of the rows that another selection lists. */
  @SuppressWarnings("ReferenceEquality")
  Selection through(Selection other) {
    if (composed == null || inner != other) {
      inner = other;
      composed = new Selection(gather(other.rows), count);
    }
    return composed;
  }

  /** Each row so much further on. */
  public Selection shifted(int by) {
    if (by == 0) {
      return this;
    }
    if (shifted == null || shift != by) {
      int[] moved = new int[count];
      for (int i = 0; i < moved.length; i++) {
        moved[i] = rows[i] + by;
      }
      shift = by;
      shifted = new Selection(moved, count);
    }
    return shifted;
  }
}
