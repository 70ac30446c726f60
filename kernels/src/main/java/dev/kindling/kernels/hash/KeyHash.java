package dev.kindling.kernels.hash;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Hashes of keys by their bits. They have nothing in common with Spark's partitioning. */
public final class KeyHash {
  /** 2^64 over the golden ratio. */
  private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

  /** What a null is hashed as. Any value would do that data seldom holds. */
  private static final long NULL = 0x5851_F42D_4C95_7F2DL;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private KeyHash() {}

  /**
   * Hashes each row, whatever the encoding of its columns. The upper bits are the best. Each seed
   * gives hashes that are independent of another seed's and of a {@link KeyTable}'s, so a spilled
   * partition can be split again.
   */
  public static void hash(Batch keys, int seed, long[] hashes) {
    int rows = keys.size();
    Arrays.fill(hashes, 0, rows, mix(NULL, seed));
    for (int column = 0; column < keys.width(); column++) {
      Vector vector = keys.column(column).load();
      if (vector.type() == ValueType.BYTES) {
        add(vector.bytes(), hashes);
      } else {
        add(vector.flat(), hashes);
      }
    }
  }

  private static void add(BytesVector strings, long[] hashes) {
    byte[] data = strings.data();
    int[] starts = strings.starts();
    int[] lengths = strings.lengths();
    for (int row = 0; row < strings.size(); row++) {
      hashes[row] =
          mix(hashes[row], strings.isNull(row) ? NULL : of(data, starts[row], lengths[row]));
    }
  }

  private static void add(FlatVector flat, long[] hashes) {
    long[] values = flat.values();
    if (flat.validity() == null && flat.high() == null) {
      for (int row = 0; row < flat.size(); row++) {
        hashes[row] = mix(hashes[row], values[row]);
      }
      return;
    }
    for (int row = 0; row < flat.size(); row++) {
      long folded = values[row] + (flat.high(row) ^ values[row] >> 63) * SPREAD;
      hashes[row] = mix(hashes[row], flat.isNull(row) ? NULL : folded);
    }
  }

  /** A product carries low bits upwards only, so the upper half is folded down between two. */
  static long mix(long hash, long value) {
    long product = (hash + value) * SPREAD;
    return (product ^ product >>> Integer.SIZE) * SPREAD;
  }

  static long of(byte[] data, int start, int length) {
    long hash = length * NULL;
    if (length < Long.BYTES) {
      return mix(hash, shortWord(data, start, length));
    }
    int last = start + length - Long.BYTES;
    for (int at = start; at < last; at += Long.BYTES) {
      long word = hash ^ word(data, at);
      hash = Math.multiplyHigh(word, SPREAD) ^ word * SPREAD;
    }
    return mix(hash, word(data, last));
  }

  static boolean equal(byte[] left, int leftStart, byte[] right, int rightStart, int length) {
    if (length < Long.BYTES) {
      return shortWord(left, leftStart, length) == shortWord(right, rightStart, length);
    }
    if (length > 2 * Long.BYTES) {
      return Arrays.equals(
          left, leftStart, leftStart + length, right, rightStart, rightStart + length);
    }
    int last = length - Long.BYTES;
    long first = word(left, leftStart) ^ word(right, rightStart);
    return (first | (word(left, leftStart + last) ^ word(right, rightStart + last))) == 0;
  }

  private static long word(byte[] data, int at) {
    return (long) WORDS.get(data, at);
  }

  /** Fewer than eight bytes, with zeros above them. */
  private static long shortWord(byte[] data, int start, int length) {
    if (start <= data.length - Long.BYTES) {
      return word(data, start) & ~(-1L << (length * Byte.SIZE));
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (data[start + i] & 0xFFL) << (i * Byte.SIZE);
    }
    return word;
  }
}
