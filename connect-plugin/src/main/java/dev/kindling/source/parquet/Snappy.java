package dev.kindling.source.parquet;

import java.util.stream.IntStream;

/**
 * Decompresses Snappy's raw format, which is a size and then literals and copies of earlier bytes.
 *
 * <p>A page of plain numbers is nearly all pairs: a literal with a value's low bytes, and a copy of
 * its high ones. Each element's place depends on the one before, so the time goes in that chain of
 * loads. Taking a pair from one load makes it less than half as long as in the library.
 *
 * <p>Short elements are moved as whole words, and what is written too far is overwritten next.
 * Damage is declined, or fails an array's bounds check.
 */
final class Snappy {
  /** The bytes that the output array must have beyond the page. */
  static final int SLACK = 2 * Long.BYTES;

  // The lowest two bits of an element's tag: a literal, or a copy with an offset of so many bytes.
  private static final int LITERAL = 0;
  private static final int COPY_1 = 1;
  private static final int COPY_2 = 2;
  private static final int COPY_4 = 3;

  /** These bits are clear in the tag of a literal of up to 4 bytes. A copy fits in its word too. */
  private static final int NOT_SHORT_LITERAL = 0xF3;

  /** A tag that gives a longer literal than this says how many bytes hold the length. */
  private static final int LONGEST_IN_TAG = 60;

  /**
   * By tag: the length in the lowest byte, the tag's own part of the offset in the next, and above
   * them the mask of the offset's bytes. A literal and a far copy have no offset here.
   */
  private static final int[] TAGS = IntStream.range(0, 256).map(Snappy::describe).toArray();

  private Snappy() {}

  /** Returns the page's size. */
  static int decompress(Bytes page, byte[] out) {
    long size = page.readVarint();
    byte[] in = page.data();
    int from = page.position();
    int end = from + page.remaining();
    int to = 0;
    while (from < end) {
      long word = Bytes.longAt(in, from);
      if ((word & NOT_SHORT_LITERAL) == 0) {
        int extra = (int) word >> 2 & 3;
        Bytes.setLong(out, to, word >>> Byte.SIZE);
        to += extra + 1;
        from += extra + 2;
        word = (word >>> (2 * Byte.SIZE)) >>> (extra * Byte.SIZE);
        if (from >= end) {
          break;
        }
      }
      int kind = (int) word & 3;
      int tag = TAGS[(int) word & 0xFF];
      int length = tag & 0xFF;
      int offset = ((int) word >>> Byte.SIZE & tag >>> 16) | (tag & 0xFF00);
      if (length <= SLACK && offset >= Long.BYTES) {
        moveWord(out, to - offset, to);
        moveWord(out, to - offset + Long.BYTES, to + Long.BYTES);
        from += 1 + kind;
      } else if (kind == LITERAL) {
        from++;
        if (length > LONGEST_IN_TAG) {
          int bytes = length - LONGEST_IN_TAG;
          length = (Bytes.intAt(in, from) & -1 >>> (Integer.SIZE - bytes * Byte.SIZE)) + 1;
          Declined.unless(length > 0);
          from += bytes;
        }
        System.arraycopy(in, from, out, to, length);
        from += length;
      } else {
        copy(out, to, kind == COPY_4 ? Bytes.intAt(in, from + 1) : offset, length);
        from += 1 + (kind == COPY_4 ? Integer.BYTES : kind);
      }
      to += length;
    }
    Declined.unless(from == end && to == size);
    return to;
  }

  /** A copy may overlap itself, and then repeats a pattern. */
  private static void copy(byte[] out, int to, int offset, int length) {
    Declined.unless(offset > 0);
    int end = to + length;
    if (offset > Long.BYTES) {
      for (; to < end; to += Long.BYTES) {
        moveWord(out, to - offset, to);
      }
      return;
    }
    long pattern = Bytes.longAt(out, to - offset) & -1L >>> (Long.SIZE - offset * Byte.SIZE);
    for (int bits = offset * Byte.SIZE; bits < Long.SIZE; bits *= 2) {
      pattern |= pattern << bits;
    }
    for (int step = Long.BYTES - Long.BYTES % offset; to < end; to += step) {
      Bytes.setLong(out, to, pattern);
    }
  }

  private static void moveWord(byte[] out, int from, int to) {
    Bytes.setLong(out, to, Bytes.longAt(out, from));
  }

  private static int describe(int tag) {
    return switch (tag & 3) {
      case COPY_1 -> 0xFF << 16 | tag >> 5 << 8 | (4 + (tag >> 2 & 7));
      case COPY_2 -> 0xFFFF << 16 | (1 + (tag >> 2));
      default -> 1 + (tag >> 2);
    };
  }
}
