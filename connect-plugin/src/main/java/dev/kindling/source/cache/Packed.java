package dev.kindling.source.cache;

import dev.kindling.kernels.vector.Selection;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.unsafe.Platform;

/**
 * A sequence of integers, stored as narrow offsets from the least.
 *
 * <p>Neighbours do not share a word. With 8-bit offsets, the first quarter of the sequence lies in
 * the lowest byte of successive 32-bit words, the second quarter in the next byte, and so on; each
 * such part is a <i>plane</i>. Decoding a run is then one shift, mask and add on every word, which
 * C2 vectorises. It does not vectorise the widening of a byte or short array.
 */
final class Packed {
  /** The longest sequence for which {@link #plane} is exact. */
  static final int MAX_COUNT = 1 << 20;

  private static final int RECIPROCAL_BITS = 42;
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] data;
  private final int start;
  private final long base;

  /** Bits per offset: 0 for a constant, up to 32, or 64 for values stored as they are. */
  private final int width;

  private final int mask;
  private final int words;
  private final long reciprocal;

  /** A view on the sequence at the buffer's position, which moves past it. */
  Packed(ByteBuffer in, int count) {
    base = in.getLong();
    width = in.getInt();
    data = in.array();
    start = in.arrayOffset() + in.position();
    mask = (int) ((1L << width) - 1);
    words = words(count, width);
    reciprocal = (1L << RECIPROCAL_BITS) / Math.max(words, 1) + 1;
    in.position(in.position() + words * Integer.BYTES);
  }

  /** The most bytes that {@link #write} takes. */
  static int maxBytes(int count) {
    return Long.BYTES + Integer.BYTES + count * Long.BYTES;
  }

  /** Writes the first {@code count} values, which all lie from {@code min} to {@code max}. */
  static void write(long[] values, int count, long min, long max, ByteBuffer out) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(max - min);
    int width = bits > Integer.SIZE ? Long.SIZE : bits;
    // A whole word is read as signed, so its offsets count from the middle of the range.
    long base = width == Integer.SIZE ? min - Integer.MIN_VALUE : min;
    out.putLong(base).putInt(width);
    int words = words(count, width);
    if (width == Long.SIZE) {
      out.asLongBuffer().put(values, 0, count);
    } else if (width > 0) {
      int[] packed = new int[words];
      for (int first = 0, shift = 0; first < count; first += words, shift += width) {
        int run = Math.min(words, count - first);
        for (int i = 0; i < run; i++) {
          packed[i] |= (int) (values[first + i] - base) << shift;
        }
      }
      out.asIntBuffer().put(packed);
    }
    out.position(out.position() + words * Integer.BYTES);
  }

  long get(int index) {
    if (width == 0) {
      return base;
    }
    if (width == Long.SIZE) {
      return (long) LONGS.get(data, start + index * Long.BYTES);
    }
    int plane = plane(index);
    return base + (word(data, address(index, plane)) >>> (plane * width) & mask);
  }

  /** The values at the selected indexes, counted from {@code from}. */
  long[] gather(int from, Selection selection) {
    int[] rows = selection.rows();
    long[] values = new long[selection.count()];
    for (int i = 0; i < values.length; i++) {
      values[i] = get(from + rows[i]);
    }
    return values;
  }

  /** Decodes values that fit an int to the start of {@code into}. */
  void read(int from, int count, int[] into) {
    if (width == 0) {
      Arrays.fill(into, 0, count, (int) base);
      return;
    }
    for (int done = 0, plane = plane(from); done < count; plane++) {
      int end = Math.min(count, (plane + 1) * words - from);
      unpack(data, address(from, plane), plane * width, mask, (int) base, into, done, end);
      done = end;
    }
  }

  /** Decodes values to the start of {@code into}. */
  void read(int from, int count, long[] into) {
    if (width == 0) {
      Arrays.fill(into, 0, count, base);
    } else if (width == Long.SIZE) {
      copy(data, start + from * Long.BYTES, into, count);
    } else {
      for (int done = 0, plane = plane(from); done < count; plane++) {
        int end = Math.min(count, (plane + 1) * words - from);
        unpack(data, address(from, plane), plane * width, mask, base, into, done, end);
        done = end;
      }
    }
  }

  /** Decodes values that are the bits of doubles. */
  void readDoubles(int from, int count, double[] into) {
    if (width == 0) {
      Arrays.fill(into, 0, count, Double.longBitsToDouble(base));
    } else if (width == Long.SIZE) {
      copy(data, start + from * Long.BYTES, into, count);
    } else {
      // Rare: all the doubles agree in sign, exponent and their first six digits.
      for (int i = 0; i < count; i++) {
        into[i] = Double.longBitsToDouble(get(from + i));
      }
    }
  }

  /** Decodes values that are the bits of floats, and widens them. */
  void readFloats(int from, int count, double[] into) {
    if (width == 0) {
      Arrays.fill(into, 0, count, Float.intBitsToFloat((int) base));
      return;
    }
    for (int done = 0, plane = plane(from); done < count; plane++) {
      int end = Math.min(count, (plane + 1) * words - from);
      unpack(data, address(from, plane), plane * width, mask, (int) base, into, done, end);
      done = end;
    }
  }

  /**
   * {@code index / words}. The reciprocal is at most 1 too large, so the quotient is at most {@code
   * index / 2^42} too large, which is under {@code 1 / words} while both are under {@code 2^21}.
   */
  private int plane(int index) {
    return (int) ((index * reciprocal) >>> RECIPROCAL_BITS);
  }

  private int address(int index, int plane) {
    return start + (index - plane * words) * Integer.BYTES;
  }

  private static int words(int count, int width) {
    return switch (width) {
      case 0 -> 0;
      case Long.SIZE -> 2 * count;
      default -> Math.ceilDiv(count, Integer.SIZE / width);
    };
  }

  private static int word(byte[] data, int address) {
    return (int) INTS.get(data, address);
  }

  private static void unpack(
      byte[] data, int address, int shift, int mask, int base, int[] into, int from, int to) {
    for (int i = from; i < to; i++) {
      into[i] = base + (word(data, address + i * Integer.BYTES) >>> shift & mask);
    }
  }

  private static void unpack(
      byte[] data, int address, int shift, int mask, long base, long[] into, int from, int to) {
    for (int i = from; i < to; i++) {
      into[i] = base + (word(data, address + i * Integer.BYTES) >>> shift & mask);
    }
  }

  private static void unpack(
      byte[] data, int address, int shift, int mask, int base, double[] into, int from, int to) {
    for (int i = from; i < to; i++) {
      into[i] =
          Float.intBitsToFloat(base + (word(data, address + i * Integer.BYTES) >>> shift & mask));
    }
  }

  /** Copies eight-byte values into an array of longs or doubles. */
  private static void copy(byte[] data, int address, Object into, int count) {
    int bytes = count * Long.BYTES;
    Objects.checkFromIndexSize(address, bytes, data.length);
    Objects.checkFromIndexSize(0, count, Array.getLength(into));
    Platform.copyMemory(
        data, (long) Platform.BYTE_ARRAY_OFFSET + address, into, Platform.LONG_ARRAY_OFFSET, bytes);
  }
}
