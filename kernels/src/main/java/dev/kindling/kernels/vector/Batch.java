package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Block;
import java.util.Arrays;

/**
 * Rows in columns. One that passes between operators has from 1 to {@link #MAX_ROWS} rows; one that
 * an operator has built for itself may have any number. There may be no column.
 */
public final class Batch {
  /** A batch is a kernel's block, and its vectors stay in the processor's cache. */
  public static final int MAX_ROWS = Block.ROWS;

  /** Whoever makes or copies byte strings ends a batch with the row that takes it past this. */
  public static final int MAX_BYTES = 1 << 20;

  private final int size;
  private final Vector[] columns;

  public Batch(int size, Vector... columns) {
    this.size = size;
    this.columns = columns;
  }

  public int size() {
    return size;
  }

  public int width() {
    return columns.length;
  }

  public Vector column(int index) {
    return columns[index];
  }

  /** The selected rows. A column is gathered only if it is read. */
  public Batch select(Selection selection) {
    Vector[] selected = new Vector[columns.length];
    for (int i = 0; i < selected.length; i++) {
      selected[i] = columns[i].select(selection);
    }
    return new Batch(selection.count(), selected);
  }

  /** A run of rows. A column is copied only if it is read. */
  public Batch slice(int from, int rows) {
    if (from == 0 && rows == size) {
      return this;
    }
    Vector[] sliced = new Vector[columns.length];
    for (int i = 0; i < sliced.length; i++) {
      sliced[i] = columns[i].slice(from, rows);
    }
    return new Batch(rows, sliced);
  }

  /** The columns at these positions. */
  public Batch project(int... positions) {
    Vector[] picked = new Vector[positions.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = columns[positions[i]];
    }
    return new Batch(size, picked);
  }

  /** The columns from one position up to another. */
  public Batch columns(int from, int to) {
    return new Batch(size, Arrays.copyOfRange(columns, from, to));
  }

  /** These columns, and then those of a batch of the same size. */
  public Batch concat(Batch right) {
    Vector[] both = Arrays.copyOf(columns, columns.length + right.columns.length);
    System.arraycopy(right.columns, 0, both, columns.length, right.columns.length);
    return new Batch(size, both);
  }

  /**
   * Whether a column is a {@link FailingVector}, so that copying the batch would raise an error.
   */
  public boolean hasFailures() {
    for (Vector column : columns) {
      if (column instanceof FailingVector) {
        return true;
      }
    }
    return false;
  }

  /**
   * How many rows, from one on, make a batch within {@link #MAX_ROWS} and {@link #MAX_BYTES} once
   * they are copied. A dictionary or a selection can hold a large value many times in little room.
   */
  public int rowsThatFit(int from) {
    int rows = Math.min(size - from, MAX_ROWS);
    while (rows > 1 && stringBytes(from, rows) > MAX_BYTES) {
      rows /= 2;
    }
    return rows;
  }

  /** The length of all byte strings in a run of rows. */
  public long stringBytes(int from, int rows) {
    long bytes = 0;
    for (Vector column : columns) {
      if (column.type() == ValueType.BYTES) {
        bytes += stringBytes(column.load(), from, rows);
      }
    }
    return bytes;
  }

  static long stringBytes(Vector loaded, int from, int rows) {
    long bytes = 0;
    if (loaded instanceof DictionaryVector dictionary) {
      int[] lengths = dictionary.entries().bytes().lengths();
      int[] ids = dictionary.ids();
      for (int row = from; row < from + rows; row++) {
        bytes += lengths[ids[row]];
      }
    } else {
      int[] lengths = loaded.bytes().lengths();
      for (int row = from; row < from + rows; row++) {
        bytes += lengths[row];
      }
    }
    return bytes;
  }
}
