package dev.kindling.kernels.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds bytes in a range of an array, eight at a step. A search that finds none gives the end. */
public final class ByteScanner {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long TOP_BITS = 0x8080_8080_8080_8080L;

  private ByteScanner() {}

  /** The first byte that is {@code a} or {@code b}, or less than {@code below}. All are ASCII. */
  public static int find(byte[] data, int from, int end, byte a, byte b, byte below) {
    return find(data, from, end, a, b, below, 0);
  }

  /** As {@link #find}, but it also stops at a byte that is not ASCII. */
  public static int findInAscii(byte[] data, int from, int end, byte a, byte b, byte below) {
    return find(data, from, end, a, b, below, TOP_BITS);
  }

  private static int find(byte[] data, int from, int end, byte a, byte b, byte below, long high) {
    for (int at = from; at < end; at += Long.BYTES) {
      long word = word(data, at);
      // A subtraction borrows from the top bit of each byte that matches. It may also mark bytes
      // after the first match, which do not matter.
      long borrows =
          ((word ^ a * ONES) - ONES) | ((word ^ b * ONES) - ONES) | (word - below * ONES);
      long found = (borrows & ~word & TOP_BITS) | (word & high);
      if (found != 0) {
        return Math.min(end, at + (Long.numberOfTrailingZeros(found) >>> 3));
      }
    }
    return end;
  }

  /** The first byte that is not ASCII. */
  public static int asciiEnd(byte[] data, int from, int end) {
    for (int at = from; at < end; at += Long.BYTES) {
      long found = word(data, at) & TOP_BITS;
      if (found != 0) {
        return Math.min(end, at + (Long.numberOfTrailingZeros(found) >>> 3));
      }
    }
    return end;
  }

  /** Whether decoding the range as UTF-8 and encoding it again gives the same bytes. */
  public static boolean isUtf8(byte[] data, int from, int end) {
    int at = asciiEnd(data, from, end);
    while (at < end) {
      int length = sequenceLength(data, at, end);
      if (length == 0) {
        return false;
      }
      at = asciiEnd(data, at + length, end);
    }
    return true;
  }

  /**
   * The length of the UTF-8 sequence that starts with a byte that is not ASCII. It is 0 if the
   * sequence is cut off, is longer than it need be, or stands for a surrogate or no code point.
   */
  static int sequenceLength(byte[] data, int at, int end) {
    int length = Integer.numberOfLeadingZeros(~data[at] << 24 | 0xFF_FFFF);
    if (length < 2 || length > 4 || length > end - at) {
      return 0;
    }
    int point = data[at] & (0x7F >> length);
    for (int i = 1; i < length; i++) {
      if ((data[at + i] & 0xC0) != 0x80) {
        return 0;
      }
      point = point << 6 | (data[at + i] & 0x3F);
    }
    boolean surrogate = point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
    return encodedLength(point) == length && !surrogate && point <= Character.MAX_CODE_POINT
        ? length
        : 0;
  }

  static int encodedLength(int codePoint) {
    return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x1_0000 ? 3 : 4;
  }

  /** Eight bytes, of which those past the array's end are 0. */
  private static long word(byte[] data, int at) {
    if (at <= data.length - Long.BYTES) {
      return (long) WORDS.get(data, at);
    }
    long word = 0;
    for (int i = data.length - 1; i >= at; i--) {
      word = word << 8 | (data[i] & 0xFF);
    }
    return word;
  }
}
