package dev.kindling.source.parquet;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Selection;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a batch are not null. Pages hold only those rows' values, so decoders put them at
 * the start of an array, and this spreads them to their rows. A null row gets 0.
 */
final class Validity {
  private final long @Nullable [] bits;
  private final int rows;
  private final int values;

  /** The bits after the last row must be clear. Null stands for no null. */
  Validity(long @Nullable [] bits, int rows) {
    this.rows = rows;
    values = bits == null ? rows : Bits.count(bits);
    this.bits = values == rows ? null : bits;
  }

  int rows() {
    return rows;
  }

  /** The number of rows that are not null. */
  int values() {
    return values;
  }

  long @Nullable [] bits() {
    return bits;
  }

  Validity select(Selection selection) {
    return new Validity(selection.gatherBits(bits), selection.count());
  }

  /** For each selected row that is not null, the number of values before it. Read-only. */
  int[] valueIndexes(Selection selection) {
    if (bits == null) {
      return selection.rows();
    }
    int[] before = new int[bits.length];
    for (int word = 1; word < before.length; word++) {
      before[word] = before[word - 1] + Long.bitCount(bits[word - 1]);
    }
    int[] indexes = new int[selection.count()];
    for (int i = 0, next = 0; i < indexes.length; i++) {
      int row = selection.rows()[i];
      long word = bits[row >>> 6];
      indexes[next] = before[row >>> 6] + Long.bitCount(word & ((1L << row) - 1));
      next += (int) (word >>> row) & 1;
    }
    return indexes;
  }

  /** From the last row down, so that no value is overwritten before it has moved. */
  void spread(int[] array) {
    int next = values;
    for (int end = rows; bits != null && next < end; end = (end - 1) & -Long.SIZE) {
      int start = (end - 1) & -Long.SIZE;
      long word = bits[start >>> 6];
      if (word == -1) {
        next -= Long.SIZE;
        System.arraycopy(array, next, array, start, Long.SIZE);
        continue;
      }
      for (int row = end - 1; row >= start; row--) {
        int present = (int) (word >>> row) & 1;
        next -= present;
        array[row] = array[next] & -present;
      }
    }
  }

  void spread(long[] array) {
    int next = values;
    for (int end = rows; bits != null && next < end; end = (end - 1) & -Long.SIZE) {
      int start = (end - 1) & -Long.SIZE;
      long word = bits[start >>> 6];
      if (word == -1) {
        next -= Long.SIZE;
        System.arraycopy(array, next, array, start, Long.SIZE);
        continue;
      }
      for (int row = end - 1; row >= start; row--) {
        int present = (int) (word >>> row) & 1;
        next -= present;
        array[row] = array[next] & -present;
      }
    }
  }
}
