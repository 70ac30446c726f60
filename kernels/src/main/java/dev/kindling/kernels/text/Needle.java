package dev.kindling.kernels.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Some bytes to look for, one at least. */
public final class Needle {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long TOPS = ONES << 7;

  private final byte[] bytes;
  private final long first;
  private final long last;

  public Needle(byte[] bytes) {
    this.bytes = bytes;
    first = (bytes[0] & 0xFF) * ONES;
    last = (bytes[bytes.length - 1] & 0xFF) * ONES;
  }

  public int length() {
    return bytes.length;
  }

  /**
   * Where it first starts within a range, or -1. It tests eight positions at once for the first and
   * the last byte, and compares only where both may match.
   */
  public int find(byte[] data, int from, int to) {
    int span = bytes.length - 1;
    int end = to - span;
    int at = from;
    for (int words = Math.min(end, data.length - span - 7); at < words; at += Long.BYTES) {
      long differs =
          ((long) WORDS.get(data, at) ^ first) | ((long) WORDS.get(data, at + span) ^ last);
      // This marks each zero byte, and perhaps some that are not.
      for (long marks = (differs - ONES) & ~differs & TOPS; marks != 0; marks &= marks - 1) {
        int start = at + (Long.numberOfTrailingZeros(marks) >>> 3);
        if (start < end && isAt(data, start)) {
          return start;
        }
      }
    }
    for (; at < end; at++) {
      if (isAt(data, at)) {
        return at;
      }
    }
    return -1;
  }

  /** Where it last starts within a range, or -1. */
  public int findLast(byte[] data, int from, int to) {
    for (int at = to - bytes.length; at >= from; at--) {
      if (isAt(data, at)) {
        return at;
      }
    }
    return -1;
  }

  private boolean isAt(byte[] data, int at) {
    for (int i = 0; i < bytes.length; i++) {
      if (data[at + i] != bytes[i]) {
        return false;
      }
    }
    return true;
  }
}
