package dev.kindling.operator.aggregate;

import dev.kindling.bridge.ArrayLayout;
import dev.kindling.bridge.ColumnType;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.Arrays;
import org.apache.spark.unsafe.array.ByteArrayMethods;
import org.jspecify.annotations.Nullable;

/** The elements that {@code collect_list} has gathered for a group, in their order. */
class ElementList extends GroupBuffer {
  /** Spark serializes a row whose one field is the array: a word of null bits, and a slot. */
  private static final int ROW_HEADER = 2 * Long.BYTES;

  private static final int MAX_ARRAY = ByteArrayMethods.MAX_ROUNDED_ARRAY_LENGTH;
  private static final long[] NO_LONGS = {};
  private static final byte[] NO_BYTES = {};

  final ColumnType type;

  /** Each element's value; or for one of varying length, a pointer into {@link #data}. */
  private long[] slots = NO_LONGS;

  /** A bitmap that ends with the word of the last null. */
  private long[] nulls = NO_LONGS;

  private byte[] data = NO_BYTES;
  private int dataSize;
  private int size;

  ElementList(GroupStates states, ColumnType type) {
    super(states);
    this.type = type;
  }

  void add(long value) {
    append(value);
  }

  void add(byte[] source, int start, int length) {
    if (length > data.length - dataSize) {
      data = Arrays.copyOf(data, grown(data.length, (long) dataSize + length));
      resized();
    }
    System.arraycopy(source, start, data, dataSize, length);
    append(ArrayLayout.pointer(dataSize, length));
    dataSize += length;
  }

  void addNull() {
    if (Bits.words(size + 1) > nulls.length) {
      nulls = Arrays.copyOf(nulls, grown(nulls.length, Bits.words(size + 1)));
      resized();
    }
    Bits.set(nulls, size, true);
    append(0);
  }

  @Override
  void merge(byte[] source, int start, int length) {
    addAll(source, arrayIn(source, start));
  }

  @Override
  byte[] serialize() {
    byte[] row = toArray(ROW_HEADER, null);
    ArrayLayout.write(
        row, Long.BYTES, Long.BYTES, ArrayLayout.pointer(ROW_HEADER, row.length - ROW_HEADER));
    return row;
  }

  @Override
  void evaluate(VectorBuilder to) {
    byte[] array = toArray(0, null);
    to.appendBytes(array, 0, array.length);
  }

  @Override
  byte[] save() {
    return toArray(0, null);
  }

  @Override
  void restore(byte[] source, int start, int length) {
    addAll(source, start);
  }

  final int size() {
    return size;
  }

  final boolean holdsAt(int position, long value) {
    return slots[position] == value;
  }

  final boolean holdsAt(int position, byte[] source, int start, int length) {
    int from = ArrayLayout.offset(slots[position]);
    return Arrays.equals(
        data, from, from + ArrayLayout.length(slots[position]), source, start, start + length);
  }

  /** Where the array starts in a serialized buffer. */
  static int arrayIn(byte[] source, int row) {
    return row + ArrayLayout.offset(ArrayLayout.read(source, row + Long.BYTES, Long.BYTES));
  }

  /** Adds the elements of an {@link UnsafeArrayData}. */
  final void addAll(byte[] source, int array) {
    int count = ArrayLayout.count(source, array);
    int width = ArrayLayout.slotBytes(type);
    boolean varies = type.slotBytes() == 0;
    for (int i = 0, at = array + ArrayLayout.headerBytes(count); i < count; i++, at += width) {
      long slot = ArrayLayout.read(source, at, width);
      if (ArrayLayout.isNull(source, array, i)) {
        addNull();
      } else if (varies) {
        add(source, array + ArrayLayout.offset(slot), ArrayLayout.length(slot));
      } else {
        add(slot);
      }
    }
  }

  /**
   * The bytes of an {@link UnsafeArrayData}, behind so many zeros.
   *
   * @param order the elements' positions, or null for all in turn
   */
  final byte[] toArray(int start, int @Nullable [] order) {
    int width = ArrayLayout.slotBytes(type);
    boolean varies = type.slotBytes() == 0;
    int header = ArrayLayout.headerBytes(size);
    long slotsEnd = header + ArrayLayout.padded((long) width * size);
    long total = start + slotsEnd;
    for (int i = 0; varies && i < size; i++) {
      total += ArrayLayout.padded(ArrayLayout.length(slots[i]));
    }
    byte[] array = new byte[grown(0, total)];
    ArrayLayout.write(array, start, Long.BYTES, size);
    for (int i = 0, end = (int) slotsEnd; i < size; i++) {
      int position = order == null ? i : order[i];
      long slot = slots[position];
      if (position >>> 6 < nulls.length && Bits.get(nulls, position)) {
        ArrayLayout.setNull(array, start, i);
      } else if (varies) {
        int length = ArrayLayout.length(slot);
        System.arraycopy(data, ArrayLayout.offset(slot), array, start + end, length);
        slot = ArrayLayout.pointer(end, length);
        end += (int) ArrayLayout.padded(length);
      }
      ArrayLayout.write(array, start + header + i * width, width, slot);
    }
    return array;
  }

  /** The heap of its arrays. */
  long contents() {
    return (long) Long.BYTES * (slots.length + nulls.length) + data.length;
  }

  final void resized() {
    holds(contents());
  }

  private void append(long slot) {
    if (size == slots.length) {
      slots = Arrays.copyOf(slots, grown(size, size + 4L));
      resized();
    }
    slots[size++] = slot;
  }

  private static int grown(int length, long needed) {
    if (needed > MAX_ARRAY) {
      throw new IllegalArgumentException("a group's collected values take more than 2 GB");
    }
    return Math.clamp(2L * length, (int) needed, MAX_ARRAY);
  }
}
