package dev.kindling.bridge;

import dev.kindling.bridge.ColumnType.Kind;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.jspecify.annotations.Nullable;

/**
 * Makes structs, arrays and maps from vectors of their parts, byte for byte as Spark's writers do.
 * The vectors may be of any size, and each result has arrays of its own.
 */
public final class NestedWriter {
  private static final VarHandle SHORTS =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Up to here a loop over words copies faster than {@link System#arraycopy} starts. */
  private static final int SHORT_VALUE = 4 * Long.BYTES;

  private final ColumnType type;
  private @Nullable RowChunk rows;

  /** For a struct, an array or a map. */
  public NestedWriter(ColumnType type) {
    this.type = type;
  }

  /** One struct for each of the fields' first rows. */
  public BytesVector structs(Vector[] fields, int count, long @Nullable [] validity) {
    if (rows == null) {
      rows = new RowChunk(type.children());
    }
    return rows.toBytes(fields, count, validity);
  }

  /**
   * Arrays or maps. Row {@code i} has the parts from {@code offsets[i]} up to {@code offsets[i +
   * 1]}.
   *
   * @param parts the elements, or the keys and the values
   */
  public BytesVector collections(
      Vector[] parts, int[] offsets, int count, long @Nullable [] validity) {
    // A map is the length of its keys' array, that array, and its values' array.
    int prefix = type.kind() == Kind.MAP ? Long.BYTES : 0;
    Elements[] arrays = new Elements[parts.length];
    long total = (long) prefix * count;
    for (int part = 0; part < parts.length; part++) {
      arrays[part] = new Elements(type.children().get(part), parts[part]);
      total += arrays[part].bytes(offsets, count);
    }
    byte[] data = new byte[Math.toIntExact(total)];
    int[] starts = new int[count];
    int[] lengths = new int[count];
    int end = 0;
    for (int row = 0; row < count; row++) {
      int start = end;
      end = arrays[0].write(offsets[row], offsets[row + 1], data, start + prefix);
      if (prefix > 0) {
        LONGS.set(data, start, (long) end - start - prefix);
        end = arrays[1].write(offsets[row], offsets[row + 1], data, end);
      }
      starts[row] = start;
      lengths[row] = end - start;
    }
    return new BytesVector(count, data, starts, lengths, validity);
  }

  private static int padded(int bytes) {
    return (bytes + 7) & -Long.BYTES;
  }

  /** Writes runs of one vector as {@link UnsafeArrayData}, into bytes that are still zero. */
  private static final class Elements {
    private final int width;
    private final long @Nullable [] validity;
    private final long[] numbers;

    /** Null if the values fit their slots. */
    private final @Nullable BytesVector strings;

    Elements(ColumnType type, Vector vector) {
      boolean inSlots = type.slotBytes() > 0;
      width = inSlots && type.kind() != Kind.VOID ? type.slotBytes() : Long.BYTES;
      validity = vector.validity();
      numbers = inSlots ? vector.flat().values() : new long[0];
      strings =
          inSlots
              ? null
              : type.kind() == Kind.WIDE_DECIMAL ? bigEndian(vector.flat()) : vector.bytes();
    }

    /** The size of all the arrays. */
    long bytes(int[] offsets, int count) {
      long bytes = 0;
      for (int row = 0; row < count; row++) {
        int size = offsets[row + 1] - offsets[row];
        bytes += header(size) + (((long) size * width + 7) & -Long.BYTES);
      }
      if (strings != null) {
        int[] lengths = strings.lengths();
        for (int i = offsets[0]; i < offsets[count]; i++) {
          bytes += isPresent(i) ? padded(lengths[i]) : 0;
        }
      }
      return bytes;
    }

    /** Writes one array, and returns where it ends. */
    int write(int from, int to, byte[] data, int start) {
      int size = to - from;
      LONGS.set(data, start, (long) size);
      int slot = start + header(size);
      int end = slot + padded(size * width);
      for (int i = from; i < to; i++, slot += width) {
        if (!isPresent(i)) {
          data[start + Long.BYTES + ((i - from) >>> 3)] |= (byte) (1 << ((i - from) & 7));
        } else if (strings == null) {
          writeNumber(numbers[i], data, slot);
        } else {
          int length = strings.lengths()[i];
          LONGS.set(data, slot, (long) (end - start) << Integer.SIZE | length);
          copy(strings.data(), strings.starts()[i], data, end, length);
          end += padded(length);
        }
      }
      return end;
    }

    private boolean isPresent(int element) {
      return validity == null || Bits.get(validity, element);
    }

    private void writeNumber(long value, byte[] data, int slot) {
      switch (width) {
        case Long.BYTES -> LONGS.set(data, slot, value);
        case Integer.BYTES -> INTS.set(data, slot, (int) value);
        case Short.BYTES -> SHORTS.set(data, slot, (short) value);
        default -> data[slot] = (byte) value;
      }
    }

    /** The number of elements, and a null bit for each. */
    private static int header(int size) {
      return Long.BYTES + Bits.words(size) * Long.BYTES;
    }

    private static void copy(byte[] source, int from, byte[] data, int to, int length) {
      if (length > SHORT_VALUE || from > source.length - SHORT_VALUE) {
        System.arraycopy(source, from, data, to, length);
        return;
      }
      for (int done = 0; done < length; done += Long.BYTES) {
        int unused = Math.max(Long.BYTES - (length - done), 0) * Byte.SIZE;
        LONGS.set(data, to + done, (long) LONGS.get(source, from + done) & -1L >>> unused);
      }
    }

    /** Each value as the bytes of {@code BigInteger.toByteArray}. */
    private static BytesVector bigEndian(FlatVector decimals) {
      int count = decimals.size();
      byte[] data = new byte[Math.multiplyExact(count, 2 * Long.BYTES)];
      int[] starts = new int[count];
      int[] lengths = new int[count];
      for (int i = 0; i < count; i++) {
        long low = decimals.values()[i];
        long high = decimals.high(i);
        int end = (i + 1) * 2 * Long.BYTES;
        LONGS.set(data, end - 2 * Long.BYTES, Long.reverseBytes(high));
        LONGS.set(data, end - Long.BYTES, Long.reverseBytes(low));
        lengths[i] =
            high == low >> 63
                ? RowChunk.significantBytes(low)
                : Long.BYTES + RowChunk.significantBytes(high);
        starts[i] = end - lengths[i];
      }
      return new BytesVector(count, data, starts, lengths, decimals.validity());
    }
  }
}
