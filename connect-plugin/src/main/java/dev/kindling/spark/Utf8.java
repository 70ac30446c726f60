package dev.kindling.spark;

import dev.kindling.kernels.text.Needle;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Spark's view of the characters of a string, which need not be valid UTF-8. */
public final class Utf8 {
  /** A character has up to four bytes, so a first byte may promise three that are not there. */
  private static final int MOST_MISSING = 3;

  private static final long TOP_BITS = 0x8080_8080_8080_8080L;

  private Utf8() {}

  /** As {@link UTF8String#numChars}, but eight ASCII characters at a step. */
  public static int length(UTF8String value) {
    int size = value.numBytes();
    int characters = 0;
    for (int at = 0; at < size; ) {
      int end = endOfAscii(value, at, size);
      characters += end - at;
      at = end;
      if (at < size) {
        characters++;
        at += UTF8String.numBytesForFirstByte(value.getByte(at));
      }
    }
    return characters;
  }

  /** As {@link UTF8String#substringSQL}. The result may share the value's bytes. */
  public static UTF8String substring(UTF8String value, int position, int length) {
    if (position > 0 && length >= 0) {
      int start = Math.min(position - 1, value.numBytes());
      int end = start + Math.min(length, value.numBytes() - start);
      if (endOfAscii(value, 0, end) == end) {
        return UTF8String.fromAddress(
            value.getBaseObject(), value.getBaseOffset() + start, end - start);
      }
    }
    return padded(value).substringSQL(position, length);
  }

  /** The byte at which a part first starts, from a byte on, or -1. */
  public static int find(UTF8String value, UTF8String part, int from) {
    if (part.numBytes() == 0) {
      return from;
    }
    if (!(value.getBaseObject() instanceof byte[] data)) {
      return value.find(part, from);
    }
    int start = (int) (value.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET);
    int found = new Needle(part.getBytes()).find(data, start + from, start + value.numBytes());
    return found < 0 ? -1 : found - start;
  }

  /** The first byte of a range that is not ASCII, or the range's end. */
  private static int endOfAscii(UTF8String value, int from, int end) {
    Object base = value.getBaseObject();
    long address = value.getBaseOffset();
    int at = from;
    while (at + Long.BYTES <= end && (Platform.getLong(base, address + at) & TOP_BITS) == 0) {
      at += Long.BYTES;
    }
    if (at + Long.BYTES > end
        && end - from >= Long.BYTES
        && (Platform.getLong(base, address + end - Long.BYTES) & TOP_BITS) == 0) {
      return end;
    }
    while (at < end && Platform.getByte(base, address + at) >= 0) {
      at++;
    }
    return at;
  }

  /**
   * The same string, safe to read past. Spark's {@code substring} and others believe a character's
   * first byte, and copy what follows a value whose last character is cut off. In Spark's rows that
   * is padding of zeros, but in a column it is the next value. Such a string is copied and padded.
   */
  public static UTF8String padded(UTF8String value) {
    int size = value.numBytes();
    for (int at = Math.max(0, size - MOST_MISSING); at < size; at++) {
      byte first = value.getByte(at);
      if (first < 0 && at + UTF8String.numBytesForFirstByte(first) > size) {
        byte[] copy = new byte[size + MOST_MISSING];
        value.writeToMemory(copy, Platform.BYTE_ARRAY_OFFSET);
        return UTF8String.fromBytes(copy, 0, size);
      }
    }
    return value;
  }
}
