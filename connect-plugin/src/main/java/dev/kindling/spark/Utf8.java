package dev.kindling.spark;

import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Keeps Spark's string functions inside a value that is not valid UTF-8. */
public final class Utf8 {
  /** A character has up to four bytes, so a first byte may promise three that are not there. */
  private static final int MOST_MISSING = 3;

  private Utf8() {}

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
