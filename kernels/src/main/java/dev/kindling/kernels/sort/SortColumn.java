package dev.kindling.kernels.sort;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.Int128;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One vector in the order of a {@link SortField}. As in Spark, NaN equals itself and is above every
 * number, -0.0 equals 0.0, and bytes are unsigned.
 *
 * <p>A value's <i>normalised key</i> is a series of longs, its parts, that compare one after
 * another as the values do. Part 0 says whether it is null. A number has one more part, or two if
 * it has 128 bits. A byte string has one for every seven bytes.
 */
final class SortColumn {
  private static final VarHandle BIG_ENDIAN =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /** The eighth byte of a string's part holds the length that is left, up to eight. */
  private static final int PART_BYTES = 7;

  private static final long[] NO_LONGS = {};
  private static final int[] NO_INTS = {};
  private static final byte[] NO_BYTES = {};

  private final ValueType type;
  private final boolean nullsFirst;

  /** All ones for a descending order, which inverts every part of a value. */
  private final long flip;

  private final long @Nullable [] validity;
  private long[] values = NO_LONGS;
  private long @Nullable [] high;
  private byte[] data = NO_BYTES;
  private int[] starts = NO_INTS;
  private int[] lengths = NO_INTS;

  SortColumn(Vector vector, SortField field) {
    type = vector.type();
    nullsFirst = field.nullsFirst();
    flip = field.ascending() ? 0 : -1;
    if (type == ValueType.BYTES) {
      BytesVector strings = vector.bytes();
      validity = strings.validity();
      data = strings.data();
      starts = strings.starts();
      lengths = strings.lengths();
    } else {
      FlatVector flat = vector.flat();
      validity = flat.validity();
      high = flat.high();
      values = type == ValueType.FLOAT || type == ValueType.DOUBLE ? ordinals(flat) : flat.values();
    }
  }

  /** Longs that are in the order of the floating values. */
  private static long[] ordinals(FlatVector flat) {
    long[] bits = flat.values();
    long[] ordinals = new long[flat.size()];
    // Adding 0.0 turns -0.0 into 0.0, and the conversion to bits gives all NaNs the same ones.
    if (flat.type() == ValueType.FLOAT) {
      for (int row = 0; row < ordinals.length; row++) {
        int value = Float.floatToIntBits(Float.intBitsToFloat((int) bits[row]) + 0.0f);
        ordinals[row] = value ^ (value >> 31 >>> 1);
      }
    } else {
      for (int row = 0; row < ordinals.length; row++) {
        long value = Double.doubleToLongBits(Double.longBitsToDouble(bits[row]) + 0.0);
        ordinals[row] = value ^ (value >> 63 >>> 1);
      }
    }
    return ordinals;
  }

  int compare(int row, SortColumn other, int otherRow) {
    if (validity != null || other.validity != null) {
      boolean isNull = isNull(row);
      if (isNull != other.isNull(otherRow)) {
        return isNull == nullsFirst ? -1 : 1;
      } else if (isNull) {
        return 0;
      }
    }
    int order;
    if (type == ValueType.BYTES) {
      order = compareStrings(row, other, otherRow);
    } else if (high == null && other.high == null) {
      order = Long.compare(values[row], other.values[otherRow]);
    } else {
      order = Int128.compare(high(row), values[row], other.high(otherRow), other.values[otherRow]);
    }
    return flip == 0 ? order : -order;
  }

  private int compareStrings(int row, SortColumn other, int otherRow) {
    int start = starts[row];
    int length = lengths[row];
    int otherStart = other.starts[otherRow];
    int otherLength = other.lengths[otherRow];
    long first = firstBytes(data, start, length);
    long otherFirst = firstBytes(other.data, otherStart, otherLength);
    if (first != otherFirst) {
      return Long.compareUnsigned(first, otherFirst);
    }
    return length <= Long.BYTES || otherLength <= Long.BYTES
        ? length - otherLength
        : Arrays.compareUnsigned(
            data, start, start + length, other.data, otherStart, otherStart + otherLength);
  }

  /** Sets the bit of each row, from the second on, that differs from the row before it. */
  void markChanges(int rows, long[] changes) {
    if (type == ValueType.BYTES || high != null || validity != null) {
      for (int row = 1; row < rows; row++) {
        if (!Bits.get(changes, row) && compare(row, this, row - 1) != 0) {
          changes[row >>> 6] |= 1L << row;
        }
      }
    } else {
      for (int row = 1; row < rows; row++) {
        changes[row >>> 6] |= (values[row] != values[row - 1] ? 1L : 0L) << row;
      }
    }
  }

  /** See {@link SortKeys#prefixes}. */
  void prefixes(int rows, long[] into) {
    if (type == ValueType.BYTES) {
      for (int row = 0; row < rows; row++) {
        into[row] = firstBytes(data, starts[row], lengths[row]) ^ Long.MIN_VALUE ^ flip;
      }
    } else if (high == null) {
      for (int row = 0; row < rows; row++) {
        into[row] = values[row] ^ flip;
      }
    } else {
      for (int row = 0; row < rows; row++) {
        long nearest = high[row] < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        into[row] = (high[row] == values[row] >> 63 ? values[row] : nearest) ^ flip;
      }
    }
    if (validity != null) {
      long ofNull = nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
      for (int row = 0; row < rows; row++) {
        into[row] = Bits.get(validity, row) ? into[row] : ofNull;
      }
    }
  }

  /** The first part in which rows can differ. */
  int firstPart() {
    return validity == null ? 1 : 0;
  }

  /**
   * Writes one part of some rows' keys, from {@code into[from]} on. The rows are in the bits of
   * {@code words} that the mask selects.
   *
   * @return whether any of these rows has a further part
   */
  boolean part(int part, long[] words, int mask, int from, int to, long[] into) {
    if (part == 0) {
      for (int i = from; i < to; i++) {
        into[i] = isNull((int) words[i] & mask) == nullsFirst ? 0 : 1;
      }
      return true;
    }
    boolean more;
    if (type == ValueType.BYTES) {
      more = stringPart((part - 1) * PART_BYTES, words, mask, from, to, into);
    } else {
      more = high != null && part == 1;
      long[] source = high != null && more ? high : values;
      long change = high != null && !more ? flip ^ Long.MIN_VALUE : flip;
      for (int i = from; i < to; i++) {
        into[i] = source[(int) words[i] & mask] ^ change;
      }
    }
    if (validity != null) {
      levelNulls(words, mask, from, to, into);
    }
    return more;
  }

  private boolean stringPart(int depth, long[] words, int mask, int from, int to, long[] into) {
    int longest = 0;
    long change = flip ^ Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      int row = (int) words[i] & mask;
      int left = Math.max(0, lengths[row] - depth);
      long bytes = firstBytes(data, starts[row] + depth, left) & ~0xFFL;
      into[i] = (bytes | Math.min(left, PART_BYTES + 1)) ^ change;
      longest = Math.max(longest, left);
    }
    return longest > PART_BYTES;
  }

  /** Gives the null rows one value's part, so that they tie and do not widen the parts' range. */
  private void levelNulls(long[] words, int mask, int from, int to, long[] parts) {
    int valid = from;
    while (valid < to - 1 && isNull((int) words[valid] & mask)) {
      valid++;
    }
    long level = parts[valid];
    for (int i = from; i < to; i++) {
      parts[i] = isNull((int) words[i] & mask) ? level : parts[i];
    }
  }

  /** Up to eight bytes with the first one highest, padded with zeros. */
  private static long firstBytes(byte[] data, int start, int length) {
    if (length == 0) {
      return 0;
    }
    if (start <= data.length - Long.BYTES) {
      long word = (long) BIG_ENDIAN.get(data, start);
      return word & (-1L << (Long.SIZE - Byte.SIZE * Math.min(length, Long.BYTES)));
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (data[start + i] & 0xFFL) << (Long.SIZE - Byte.SIZE * (i + 1));
    }
    return word;
  }

  private boolean isNull(int row) {
    return validity != null && !Bits.get(validity, row);
  }

  private long high(int row) {
    return high == null ? values[row] >> 63 : high[row];
  }
}
