package dev.kindling.expression.derived;

import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Finds one string's bytes in another's. */
final class ByteSearch {
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long TOPS = ONES << 7;

  private ByteSearch() {}

  /**
   * Where a part that is not empty first starts, from a position on, or -1. It tests eight
   * positions at once for the part's first and last byte, and compares only where both may match.
   */
  static int find(UTF8String value, UTF8String part, int from) {
    int span = part.numBytes() - 1;
    int end = value.numBytes() - span;
    long first = (part.getByte(0) & 0xFF) * ONES;
    long last = (part.getByte(span) & 0xFF) * ONES;
    Object base = value.getBaseObject();
    long address = value.getBaseOffset();
    int at = from;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long differs =
          (Platform.getLong(base, address + at) ^ first)
              | (Platform.getLong(base, address + at + span) ^ last);
      // This marks each zero byte, and perhaps some that are not.
      if (((differs - ONES) & ~differs & TOPS) != 0) {
        int found = findSingly(value, part, at, at + Long.BYTES);
        if (found >= 0) {
          return found;
        }
      }
    }
    return findSingly(value, part, at, end);
  }

  private static int findSingly(UTF8String value, UTF8String part, int from, int end) {
    byte first = part.getByte(0);
    for (int at = from; at < end; at++) {
      if (value.getByte(at) == first && value.matchAt(part, at)) {
        return at;
      }
    }
    return -1;
  }
}
