package dev.kindling.parquet;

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

  static int count(long[] bits, int at, int count) {
    int set = 0;
    for (int end = at + count; at < end; ) {
      int some = Math.min(end - at, Long.SIZE - (at & 63));
      set += Long.bitCount(bits[at >>> 6] >>> at & -1L >>> -some);
      at += some;
    }
    return set;
  }

  /** The 64 bits from this one on. The bitmap must have a spare word. */
  static long wordAt(long[] bits, int at) {
    return bits[at >>> 6] >>> at | bits[(at >>> 6) + 1] << 1 << ~at;
  }
}
