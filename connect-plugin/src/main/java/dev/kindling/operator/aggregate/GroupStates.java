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
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that the accumulators keep for each group, as columns of longs, byte strings and buffers. So
 * it grows, is measured, and goes to disk and back exactly, whatever the functions are.
 */
final class GroupStates {
  /** An array's header, with the padding at its end. */
  private static final int ARRAY_BYTES = 24;

  private final List<Longs> longs = new ArrayList<>();
  private final List<Strings> strings = new ArrayList<>();
  private final List<Buffers<?>> buffers = new ArrayList<>();
  private int capacity;

  /** The heap of the byte strings and of the buffers. */
  private long objectBytes;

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

    /** Moves the values of the first so many groups to another column, and starts them again. */
    void moveTo(Longs other, int groups) {
      System.arraycopy(array(), 0, other.array(), 0, groups);
      Arrays.fill(values, 0, groups, initial);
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
      set(
          group,
          source.isNull(row) ? null : Arrays.copyOfRange(source.data(), start, start + length));
    }

    void set(int group, byte @Nullable [] value) {
      objectBytes += bytes(value) - bytes(values[group]);
      values[group] = value;
    }

    /** A group's bytes, to change in place. They start as so many zeros. */
    byte[] writable(int group, int length) {
      byte[] value = values[group];
      if (value == null) {
        value = new byte[length];
        set(group, value);
      }
      return value;
    }

    Vector copy(int from, int rows) {
      return column(from, rows, this::get);
    }
  }

  /** A buffer for each group, which is made when it is first asked for. */
  final class Buffers<B extends GroupBuffer> {
    private final Supplier<B> empty;
    private @Nullable GroupBuffer[] values = {};

    private Buffers(Supplier<B> empty) {
      this.empty = empty;
    }

    @SuppressWarnings("unchecked") // Only the supplier's buffers are in the array.
    B of(int group) {
      GroupBuffer buffer = values[group];
      if (buffer == null) {
        buffer = empty.get();
        values[group] = buffer;
      }
      return (B) buffer;
    }

    @Nullable GroupBuffer remove(int group) {
      objectBytes -= bytes(group);
      GroupBuffer buffer = values[group];
      values[group] = null;
      return buffer;
    }

    private long bytes(int group) {
      GroupBuffer buffer = values[group];
      return buffer == null ? 0 : buffer.bytes();
    }

    private Vector save(int from, int rows) {
      return column(
          from,
          rows,
          group -> {
            GroupBuffer held = values[group];
            return held == null ? null : held.save();
          });
    }

    private void restore(int from, BytesVector saved) {
      for (int row = 0; row < saved.size(); row++) {
        if (!saved.isNull(row)) {
          of(from + row).restore(saved.data(), saved.starts()[row], saved.lengths()[row]);
        }
      }
    }
  }

  <B extends GroupBuffer> Buffers<B> buffers(Supplier<B> empty) {
    Buffers<B> column = new Buffers<>(empty);
    buffers.add(column);
    return column;
  }

  /** A buffer has grown by so many bytes. */
  void charge(long bytes) {
    objectBytes += bytes;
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
      buffers.forEach(column -> column.values = Arrays.copyOf(column.values, capacity));
    }
  }

  /** Sets every group back to its initial state. */
  void clear() {
    longs.forEach(column -> Arrays.fill(column.values, column.initial));
    strings.forEach(column -> Arrays.fill(column.values, null));
    buffers.forEach(column -> Arrays.fill(column.values, null));
    objectBytes = 0;
  }

  /** The heap that it holds at the peak of growing to so many groups, one column at a time. */
  long bytesAt(int groups) {
    long columns = (long) strings.size() + buffers.size();
    for (Longs column : longs) {
      columns += column.isUntouched() ? 0 : 1;
    }
    long words =
        groups <= capacity
            ? columns * capacity
            : columns * grown(groups) + Math.min(columns, 1) * capacity;
    return Long.BYTES * words + objectBytes;
  }

  /** How many of these groups make one batch, given their byte strings and buffers. */
  int rowsThatFit(int from, int most) {
    if (objectBytes <= Batch.MAX_BYTES) {
      return most;
    }
    int rows = 0;
    for (long bytes = 0; rows < most && bytes <= Batch.MAX_BYTES; rows++) {
      for (Strings column : strings) {
        bytes += bytes(column.values[from + rows]);
      }
      for (Buffers<?> column : buffers) {
        bytes += column.bytes(from + rows);
      }
    }
    return rows;
  }

  Batch save(int from, int rows) {
    List<Vector> columns = new ArrayList<>();
    longs.forEach(
        column -> columns.add(new FlatVector(ValueType.LONG, rows, column.copy(from, rows), null)));
    strings.forEach(column -> columns.add(column.copy(from, rows)));
    buffers.forEach(column -> columns.add(column.save(from, rows)));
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
    for (Buffers<?> column : buffers) {
      column.restore(from, saved.column(position++).bytes());
    }
  }

  private static Vector column(int from, int rows, IntFunction<byte @Nullable []> values) {
    VectorBuilder column = new VectorBuilder(ValueType.BYTES);
    column.reserve(rows);
    for (int group = from; group < from + rows; group++) {
      byte[] value = values.apply(group);
      if (value == null) {
        column.appendNull();
      } else {
        column.appendBytes(value, 0, value.length);
      }
    }
    return column.build();
  }

  private int grown(int groups) {
    return Math.max(groups, 2 * capacity);
  }

  private static long bytes(byte @Nullable [] value) {
    return value == null ? 0 : (long) ARRAY_BYTES + value.length;
  }
}
