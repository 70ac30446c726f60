package dev.kindling.source.text;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ColumnType.Kind;
import dev.kindling.kernels.vector.VectorBuilder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Lays out one record in the bytes that Spark's row writer would give it. Unlike that writer it
 * takes a struct's fields in any order, and an array's elements before their number is known.
 *
 * <p>A value is passed around as a <em>word</em>: its bits if its width is fixed, and otherwise its
 * start in the buffer in the upper half and its length in the lower.
 */
final class UnsafeBuffer {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** What a struct keeps for a decimal of over 18 digits, even for a null. */
  private static final int WIDE_DECIMAL_BYTES = 16;

  private final UnsafeRow row;
  private byte[] data = new byte[256];
  private int size;

  /** A copy of the bytes that are being moved into their final order. */
  private byte[] moved = {};

  /** The elements of the arrays and maps that are open. */
  private long[] elements = new long[16];

  private boolean[] nulls = new boolean[16];
  private int elementCount;

  UnsafeBuffer(int columns) {
    row = new UnsafeRow(columns);
  }

  /** Starts a record: a struct at index 0, which need not be ended. */
  void startRecord() {
    size = 0;
    elementCount = 0;
    var _ = startStruct(row.numFields());
  }

  /** The record so far. */
  UnsafeRow record() {
    row.pointTo(data, Platform.BYTE_ARRAY_OFFSET, size);
    return row;
  }

  /** Starts a struct whose fields are all null, and returns its index. */
  int startStruct(int fields) {
    int slots = slots(fields);
    int struct = allocate(slots + fields * Long.BYTES);
    for (int left = fields, at = struct; left > 0; left -= Long.SIZE, at += Long.BYTES) {
      WORDS.set(data, at, left >= Long.SIZE ? -1L : (1L << left) - 1);
    }
    return struct;
  }

  /** Sets a field, whose {@link ColumnType#slotBytes} are given, to a value that is not null. */
  void set(int struct, int fields, int field, int slotBytes, long word) {
    data[struct + (field >>> 3)] &= (byte) ~(1 << (field & 7));
    WORDS.set(data, struct + slots(fields) + field * Long.BYTES, slot(word, slotBytes, struct));
  }

  /** Ends a struct whose fields were set in their order, and which has no wide decimal. */
  long endStruct(int struct) {
    return wordFrom(struct);
  }

  /** Ends any struct. Equal structs must have equal bytes, so the values move into their order. */
  long endStruct(int struct, List<ColumnType> fields) {
    int slots = struct + slots(fields.size());
    int first = slots + fields.size() * Long.BYTES;
    takeOut(first);
    for (int field = 0; field < fields.size(); field++) {
      ColumnType type = fields.get(field);
      int slot = slots + field * Long.BYTES;
      long stored = (long) WORDS.get(data, slot);
      boolean wide = type.kind() == Kind.WIDE_DECIMAL;
      if (type.slotBytes() == 0 && (stored != 0 || wide)) {
        int length = (int) stored;
        int to = allocate(wide ? WIDE_DECIMAL_BYTES : length);
        if (length > 0) {
          System.arraycopy(moved, struct + start(stored) - first, data, to, length);
        }
        WORDS.set(data, slot, word(to - struct, length));
      }
    }
    return wordFrom(struct);
  }

  /** Where the next value of a varying length will start. */
  int position() {
    return size;
  }

  int elementCount() {
    return elementCount;
  }

  /** Adds an element to the innermost open array; or to a map, a key and then its value. */
  void addElement(long word, boolean isNull) {
    if (elementCount == elements.length) {
      elements = Arrays.copyOf(elements, 2 * elementCount);
      nulls = Arrays.copyOf(nulls, 2 * elementCount);
    }
    elements[elementCount] = word;
    nulls[elementCount++] = isNull;
  }

  /** Ends the array that began at this {@link #position} and {@link #elementCount}. */
  long endArray(int position, int firstElement, int slotBytes) {
    takeOut(position);
    layOutArray(position, firstElement, 1, slotBytes);
    elementCount = firstElement;
    return wordFrom(position);
  }

  /** As {@link #endArray}, for a map with strings for keys. */
  long endMap(int position, int firstElement, int valueSlotBytes) {
    takeOut(position);
    int keys = allocate(Long.BYTES) + Long.BYTES;
    layOutArray(position, firstElement, 2, 0);
    WORDS.set(data, position, (long) (size - keys));
    layOutArray(position, firstElement + 1, 2, valueSlotBytes);
    elementCount = firstElement;
    return wordFrom(position);
  }

  long addBytes(byte[] source, int from, int to) {
    VectorBuilder.copy(source, from, room(to - from), size, to - from);
    return endBytes(size + to - from);
  }

  /** The array, with room for the caller to write so many bytes from {@link #position} on. */
  byte[] room(int length) {
    long needed = (long) size + length + Long.BYTES;
    if (needed > data.length) {
      data = Arrays.copyOf(data, Math.toIntExact(needed + needed / 2));
    }
    return data;
  }

  /** Makes a value of what the caller has written to {@link #room}, up to this index. */
  long endBytes(int end) {
    WORDS.set(data, end, 0L);
    long word = word(size, end - size);
    size = padded(end);
    return word;
  }

  long addWideDecimal(BigInteger unscaled) {
    byte[] bytes = unscaled.toByteArray();
    return addBytes(bytes, 0, bytes.length);
  }

  /** The word of one of Catalyst's values, of any type that is not nested. */
  long add(Object value) {
    return switch (value) {
      case UTF8String text -> add(text.getBytes());
      case byte[] bytes -> addBytes(bytes, 0, bytes.length);
      case Decimal decimal ->
          decimal.precision() <= Decimal.MAX_LONG_DIGITS()
              ? decimal.toUnscaledLong()
              : addWideDecimal(decimal.toJavaBigDecimal().unscaledValue());
      case Double number -> Double.doubleToRawLongBits(number);
      case Float number -> Float.floatToRawIntBits(number);
      case Boolean truth -> truth ? 1 : 0;
      default -> ((Number) value).longValue();
    };
  }

  static int start(long word) {
    return (int) (word >>> 32);
  }

  /** Writes every {@code step}th open element. Their bytes were taken out from {@code origin}. */
  private void layOutArray(int origin, int firstElement, int step, int slotBytes) {
    int count = Math.ceilDiv(elementCount - firstElement, step);
    int width = slotBytes == 0 ? Long.BYTES : slotBytes;
    int header = UnsafeArrayData.calculateHeaderPortionInBytes(count);
    int array = allocate(header + count * width);
    WORDS.set(data, array, (long) count);
    for (int i = 0; i < count; i++) {
      long word = elements[firstElement + i * step];
      if (nulls[firstElement + i * step]) {
        data[array + Long.BYTES + (i >>> 3)] |= (byte) (1 << (i & 7));
        continue;
      }
      if (slotBytes == 0) {
        word = addBytes(moved, start(word) - origin, start(word) - origin + (int) word);
      }
      // A narrow element spills zeros over those after it, which are not written yet.
      WORDS.set(data, array + header + i * width, slot(word, slotBytes, array));
    }
  }

  /** Cuts the buffer off at an index, and keeps what followed in {@link #moved}. */
  private void takeOut(int from) {
    if (size > from) {
      if (moved.length < size - from) {
        moved = new byte[data.length];
      }
      System.arraycopy(data, from, moved, 0, size - from);
      size = from;
    }
  }

  /** Appends zeros, up to a whole number of words. */
  private int allocate(int length) {
    byte[] bytes = room(padded(length));
    int start = size;
    size += padded(length);
    for (int at = start; at < size; at += Long.BYTES) {
      WORDS.set(bytes, at, 0L);
    }
    return start;
  }

  private long wordFrom(int start) {
    return word(start, size - start);
  }

  /** What a struct or an array that starts at {@code parent} holds for a value. */
  private static long slot(long word, int slotBytes, int parent) {
    return slotBytes == 0 ? word - word(parent, 0) : word & (-1L >>> (-slotBytes * Byte.SIZE));
  }

  private static long word(int start, int length) {
    return (long) start << 32 | length;
  }

  private static int slots(int fields) {
    return UnsafeRow.calculateBitSetWidthInBytes(fields);
  }

  private static int padded(int length) {
    return (length + 7) & ~7;
  }
}
