package dev.kindling.source.parquet;

/**
 * Unpacks values of one width, taking as many from each load as fit in it. This is scalar on
 * purpose: vector code outside the kernels would run cold, and spoil the profiles they share.
 *
 * <p>It declines a value that is not below a limit. A pass over the results would cost more than
 * the unpacking, so it checks whole words: adding {@code 2^width - limit} to a field carries out of
 * it just when its value is too large.
 */
final class Unpack {
  /** Values are packed in groups of 8, so a group of n-bit values has n bytes. */
  static final int GROUP = 8;

  private final int width;
  private final int limit;
  private final int mask;

  /** For each value that a load gives: what to add to it, and its highest bit. */
  private final long excess;

  private final long tops;

  Unpack(int width, int limit) {
    this.width = width;
    this.limit = limit;
    mask = (int) ((1L << width) - 1);
    long ones = 0;
    for (int field = 0; field < (width <= 8 ? 8 : width <= 16 ? 4 : 0); field++) {
      ones |= 1L << (field * width);
    }
    excess = ones * Math.max(0, (1L << width) - limit);
    tops = ones << (width - 1);
  }

  /** Fills {@code into} from {@code at} to {@code end}, starting at a bit of the array. */
  void read(byte[] data, long bit, int[] into, int at, int end) {
    if (width > 16) {
      singly(data, bit, into, at, end);
      return;
    }
    int first = at;
    for (; first < end && (bit & 7) != 0; first++, bit += width) {
      singly(data, bit, into, first, first + 1);
    }
    int last = end - (end - first) % GROUP;
    int position = (int) (bit >>> 3);
    long carries =
        width <= 8
            ? byEights(data, position, into, first, last)
            : byFours(data, position, into, first, last);
    Declined.unless((carries & tops) == 0);
    singly(data, bit + (long) (last - first) * width, into, last, end);
  }

  private void singly(byte[] data, long bit, int[] into, int at, int end) {
    for (int i = at; i < end; i++, bit += width) {
      into[i] = (int) Bytes.bitsAt(data, bit) & mask;
      Declined.unless(into[i] < limit);
    }
  }

  private long byEights(byte[] data, int position, int[] into, int at, int end) {
    long carries = 0;
    for (int i = at; i < end; i += GROUP, position += width) {
      long word = Bytes.longAt(data, position);
      carries |= carries(word);
      four(word, into, i);
      four(word >>> (4 * width), into, i + 4);
    }
    return carries;
  }

  /** The second four start in the middle of a byte only if the width is odd, so at most 15. */
  private long byFours(byte[] data, int position, int[] into, int at, int end) {
    int half = width / 2;
    int shift = width % 2 * 4;
    long carries = 0;
    for (int i = at; i < end; i += GROUP, position += width) {
      long low = Bytes.longAt(data, position);
      long high = Bytes.longAt(data, position + half) >>> shift;
      carries |= carries(low) | carries(high);
      four(low, into, i);
      four(high, into, i + 4);
    }
    return carries;
  }

  /** The bits that carry in {@code word + excess}. */
  private long carries(long word) {
    return (word & excess) | ((word | excess) & ~(word + excess));
  }

  private void four(long word, int[] into, int at) {
    into[at] = (int) word & mask;
    word >>>= width;
    into[at + 1] = (int) word & mask;
    word >>>= width;
    into[at + 2] = (int) word & mask;
    word >>>= width;
    into[at + 3] = (int) word & mask;
  }
}
