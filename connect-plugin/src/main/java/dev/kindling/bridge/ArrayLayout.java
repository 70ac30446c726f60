package dev.kindling.bridge;

import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.unsafe.Platform;

/**
 * Where the parts of an {@link UnsafeArrayData} lie in a byte array: the count, a null bit for each
 * element, a slot for each, and then the bytes that slots point to, each padded to a word.
 */
public final class ArrayLayout {
  private ArrayLayout() {}

  /** The width of an element's slot. */
  public static int slotBytes(ColumnType element) {
    return element.slotBytes() == 0 || element.kind() == ColumnType.Kind.VOID
        ? Long.BYTES
        : element.slotBytes();
  }

  public static int count(byte[] data, int array) {
    return (int) read(data, array, Long.BYTES);
  }

  /** From the array's start to its first slot. */
  public static int headerBytes(int count) {
    return UnsafeArrayData.calculateHeaderPortionInBytes(count);
  }

  public static boolean isNull(byte[] data, int array, int index) {
    return isSet(data, array + Long.BYTES, index);
  }

  /** Reads a bitmap that starts at a byte. */
  public static boolean isSet(byte[] data, int bitmap, int index) {
    return (data[bitmap + (index >>> 3)] >>> (index & 7) & 1) != 0;
  }

  public static void setNull(byte[] data, int array, int index) {
    data[array + Long.BYTES + (index >>> 3)] |= (byte) (1 << (index & 7));
  }

  /** A slot's value, widened with its sign. */
  public static long read(byte[] data, int at, int width) {
    Objects.checkFromIndexSize(at, width, data.length);
    long address = (long) Platform.BYTE_ARRAY_OFFSET + at;
    return switch (width) {
      case Long.BYTES -> Platform.getLong(data, address);
      case Integer.BYTES -> Platform.getInt(data, address);
      case Short.BYTES -> Platform.getShort(data, address);
      default -> data[at];
    };
  }

  public static void write(byte[] data, int at, int width, long value) {
    Objects.checkFromIndexSize(at, width, data.length);
    long address = (long) Platform.BYTE_ARRAY_OFFSET + at;
    switch (width) {
      case Long.BYTES -> Platform.putLong(data, address, value);
      case Integer.BYTES -> Platform.putInt(data, address, (int) value);
      case Short.BYTES -> Platform.putShort(data, address, (short) value);
      default -> data[at] = (byte) value;
    }
  }

  /** The slot of a value that lies behind the slots, so far from the start of its array or row. */
  public static long pointer(int offset, int length) {
    return (long) offset << Integer.SIZE | length;
  }

  public static int offset(long pointer) {
    return (int) (pointer >>> Integer.SIZE);
  }

  public static int length(long pointer) {
    return (int) pointer;
  }

  /** Rounded up to whole words. */
  public static long padded(long bytes) {
    return (bytes + Long.BYTES - 1) & -Long.BYTES;
  }
}
