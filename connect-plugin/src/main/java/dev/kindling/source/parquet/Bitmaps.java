package dev.kindling.source.parquet;

/** Moves runs of bits that start anywhere in a word. */
final class Bitmaps {
  /** The most bits that one load gives wherever in a byte they start. */
  private static final int LOAD = 56;

  private Bitmaps() {}

  static void set(long[] into, int at, int count) {
    for (int end = at + count; at < end; ) {
      int some = Math.min(end - at, Long.SIZE - (at & 63));
      into[at >>> 6] |= -1L >>> -some << at;
      at += some;
    }
  }

  /** Copies bits of a page into a cleared part of a bitmap. */
  static void copy(byte[] data, long bit, long[] into, int at, int count) {
    for (int end = at + count; at < end; ) {
      int some = Math.min(Math.min(end - at, LOAD), Long.SIZE - (at & 63));
      into[at >>> 6] |= (Bytes.bitsAt(data, bit) & -1L >>> -some) << at;
      at += some;
      bit += some;
    }
  }

  /** Counts the set bits in part of a page. */
  static int count(byte[] data, long bit, int count) {
    int set = 0;
    for (int done = 0; done < count; done += LOAD) {
      set +=
          Long.bitCount(Bytes.bitsAt(data, bit + done) & (-1L >>> -Math.min(LOAD, count - done)));
    }
    return set;
  }
}
