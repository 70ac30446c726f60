package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the accumulators keep for each group, as columns of longs and of byte strings. So it
 * grows, is measured, and goes to disk and back exactly, whatever the functions are.
 */
final class GroupStates {
  /** An array's header, with the padding at its end. */
  private static final int ARRAY_BYTES = 24;

  private final List<Longs> longs = new ArrayList<>();
  private final List<Strings> strings = new ArrayList<>();
  private int capacity;
  private long stringBytes;

  /** A long for each group. It has no array until it is written. */
  final class Longs {
    private final long initial;
    private long[] values = {};

    private Longs(long initial) {
      this.initial = initial;
    }

    /** The array, to read and write until the groups grow. */
    long[] array() {
      if (values.length < capacity) {
        int known = values.length;
        values = Arrays.copyOf(values, capacity);
        if (initial != 0) {
          Arrays.fill(values, known, capacity, initial);
        }
      }
      return values;
    }

    boolean isUntouched() {
      return values.length == 0;
    }

    long get(int group) {
      return group < values.length ? values[group] : initial;
    }

    long[] copy(int from, int rows) {
      if (!isUntouched()) {
        return Arrays.copyOfRange(array(), from, from + rows);
      }
      long[] copy = new long[rows];
      Arrays.fill(copy, initial);
      return copy;
    }

    private void restore(int from, FlatVector saved) {
      for (int row = 0; row < saved.size(); row++) {
        if (saved.values()[row] != initial) {
          array()[from + row] = saved.values()[row];
        }
      }
    }
  }

  /** A byte string or null for each group. */
  final class Strings {
    private byte[] @Nullable [] values = {};

    byte @Nullable [] get(int group) {
      return values[group];
    }

    void set(int group, BytesVector source, int row) {
      byte[] old = values[group];
      int start = source.starts()[row];
      int length = source.lengths()[row];
      if (old != null && old.length == length && !source.isNull(row)) {
        System.arraycopy(source.data(), start, old, 0, length);
        return;
      }
      byte[] next =
          source.isNull(row) ? null : Arrays.copyOfRange(source.data(), start, start + length);
      values[group] = next;
      stringBytes += bytes(next) - bytes(old);
    }

    Vector copy(int from, int rows) {
      VectorBuilder copy = new VectorBuilder(ValueType.BYTES);
      copy.reserve(rows);
      for (int group = from; group < from + rows; group++) {
        byte[] value = values[group];
        if (value == null) {
          copy.appendNull();
        } else {
          copy.appendBytes(value, 0, value.length);
        }
      }
      return copy.build();
    }
  }

  Longs longs(long initial) {
    longs.add(new Longs(initial));
    return longs.getLast();
  }

  Strings strings() {
    strings.add(new Strings());
    return strings.getLast();
  }

  void reserve(int groups) {
    if (groups > capacity) {
      capacity = grown(groups);
      strings.forEach(column -> column.values = Arrays.copyOf(column.values, capacity));
    }
  }

  /** Sets every group back to its initial state. */
  void clear() {
    longs.forEach(column -> Arrays.fill(column.values, column.initial));
    strings.forEach(column -> Arrays.fill(column.values, null));
    stringBytes = 0;
  }

  /** The heap that it holds at the peak of growing to so many groups, one column at a time. */
  long bytesAt(int groups) {
    long columns = strings.size();
    for (Longs column : longs) {
      columns += column.isUntouched() ? 0 : 1;
    }
    long words =
        groups <= capacity
            ? columns * capacity
            : columns * grown(groups) + Math.min(columns, 1) * capacity;
    return Long.BYTES * words + stringBytes;
  }

  /** How many of these groups make one batch, given their byte strings. */
  int rowsThatFit(int from, int most) {
    if (stringBytes <= Batch.MAX_BYTES) {
      return most;
    }
    int rows = 0;
    for (long bytes = 0; rows < most && bytes <= Batch.MAX_BYTES; rows++) {
      for (Strings column : strings) {
        bytes += bytes(column.values[from + rows]);
      }
    }
    return rows;
  }

  Batch save(int from, int rows) {
    List<Vector> columns = new ArrayList<>();
    longs.forEach(
        column -> columns.add(new FlatVector(ValueType.LONG, rows, column.copy(from, rows), null)));
    strings.forEach(column -> columns.add(column.copy(from, rows)));
    return new Batch(rows, columns.toArray(Vector[]::new));
  }

  /** Gives a run of new groups what {@link #save} gave. */
  void restore(int from, Batch saved) {
    int position = 0;
    for (Longs column : longs) {
      column.restore(from, saved.column(position++).flat());
    }
    for (Strings column : strings) {
      BytesVector values = saved.column(position++).bytes();
      for (int row = 0; row < saved.size(); row++) {
        column.set(from + row, values, row);
      }
    }
  }

  private int grown(int groups) {
    return Math.max(groups, 2 * capacity);
  }

  private static long bytes(byte @Nullable [] value) {
    return value == null ? 0 : (long) ARRAY_BYTES + value.length;
  }
}
