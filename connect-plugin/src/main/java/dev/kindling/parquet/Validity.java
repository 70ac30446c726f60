package dev.kindling.parquet;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import java.util.Arrays;

/**
 * Which rows of a batch are not null. Pages hold only those rows' values, so decoders put them at
 * the start of an array, and this spreads them to their rows. A null row gets 0.
 */
final class Validity {
  private final long[] bits;
  private int rows;
  private int values;

  Validity(int capacity) {
    bits = new long[Bits.words(capacity)];
  }

  void clear() {
    Arrays.fill(bits, 0);
    rows = 0;
    values = 0;
  }

  /** Adds rows that cannot be null. */
  int append(int count) {
    Bitmaps.set(bits, rows, count);
    rows += count;
    values += count;
    return count;
  }

  /** Adds rows by their definition levels, and returns how many of them have a value. */
  int append(Runs levels, int count) {
    levels.readBits(bits, rows, count);
    int present = Bitmaps.count(bits, rows, count);
    rows += count;
    values += present;
    return present;
  }

  int rows() {
    return rows;
  }

  int nulls() {
    return rows - values;
  }

  boolean isNull(int row) {
    return rows != values && !Bits.get(bits, row);
  }

  void read(int from, int count, Column into) {
    copyBlock(bits, from, count, into.valid());
  }

  static void copyBlock(long[] bits, int from, int count, long[] into) {
    Bits.setFirst(into, count);
    for (int word = 0; word < Bits.words(count); word++) {
      into[word] &= bits[(from >>> 6) + word];
    }
  }

  /** From the last row down, so that no value is overwritten before it has moved. */
  void spread(int[] array) {
    int next = values;
    for (int end = rows; next < end; end = (end - 1) & -Long.SIZE) {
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
    for (int end = rows; next < end; end = (end - 1) & -Long.SIZE) {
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

  void spreadBits(long[] dense, long[] into) {
    for (int word = 0, next = 0; word < Bits.words(rows); word++) {
      into[word] = Long.expand(Bitmaps.wordAt(dense, next), bits[word]);
      next += Long.bitCount(bits[word]);
    }
  }
}
