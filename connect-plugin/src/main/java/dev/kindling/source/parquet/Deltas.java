package dev.kindling.source.parquet;

/**
 * Decodes {@code DELTA_BINARY_PACKED}: a first value, and then blocks of differences. A block has
 * its least difference, and miniblocks of what each exceeds that by, each with a width of its own.
 */
final class Deltas {
  /** The most bits that one load gives wherever in a byte they start. */
  private static final int LOAD = 57;

  private static final int SKIPPED_AT_ONCE = 256;

  private final Bytes in;
  private final int miniblocks;
  private final int miniblockValues;

  /** The values that are yet to be read. */
  private long left;

  private boolean started;
  private long latest;
  private long leastDelta;

  /** Where in the array the block's widths are, and how many of them have been used. */
  private int widths;

  private int miniblock;
  private int width;
  private int leftInMiniblock;
  private long bit;

  Deltas(Bytes in) {
    this.in = in;
    long blockValues = in.readVarint();
    long parts = in.readVarint();
    Declined.unless(
        blockValues > 0
            && blockValues <= Integer.MAX_VALUE
            && parts > 0
            && blockValues % (parts * Unpack.GROUP) == 0);
    miniblocks = (int) parts;
    miniblockValues = (int) (blockValues / parts);
    miniblock = miniblocks;
    left = in.readVarint();
    latest = in.readZigZag();
  }

  /** The deltas at a cursor, which moves on to what follows them. */
  static Deltas take(Bytes in) {
    Deltas deltas = new Deltas(in.copy());
    Deltas ahead = new Deltas(in);
    for (long rest = ahead.left - 1; rest > 0; rest -= ahead.miniblockValues) {
      ahead.startMiniblock();
    }
    return deltas;
  }

  /** Fills the start of an array. Of 32-bit values, the upper halves mean nothing. */
  void read(long[] into, int count) {
    Declined.unless(count <= left);
    left -= count;
    int at = 0;
    if (!started && count > 0) {
      started = true;
      into[at++] = latest;
    }
    while (at < count) {
      if (leftInMiniblock == 0) {
        startMiniblock();
      }
      int some = Math.min(leftInMiniblock, count - at);
      addUp(into, at, at + some);
      leftInMiniblock -= some;
      at += some;
    }
  }

  void skip(int count) {
    long[] dropped = new long[Math.min(count, SKIPPED_AT_ONCE)];
    for (; count > 0; count -= dropped.length) {
      read(dropped, Math.min(count, dropped.length));
    }
  }

  private void addUp(long[] into, int from, int to) {
    byte[] data = in.data();
    long mask = width == 0 ? 0 : -1L >>> -width;
    long value = latest;
    long next = bit;
    if (width <= LOAD) {
      for (int i = from; i < to; i++, next += width) {
        value += leastDelta + (Bytes.bitsAt(data, next) & mask);
        into[i] = value;
      }
    } else {
      for (int i = from; i < to; i++, next += width) {
        long low = Bytes.bitsAt(data, next) & 0xFFFF_FFFFL;
        value += leastDelta + ((low | Bytes.bitsAt(data, next + Integer.SIZE) << 32) & mask);
        into[i] = value;
      }
    }
    latest = value;
    bit = next;
  }

  private void startMiniblock() {
    if (miniblock == miniblocks) {
      leastDelta = in.readZigZag();
      widths = in.take(miniblocks);
      miniblock = 0;
    }
    width = in.data()[widths + miniblock++];
    Declined.unless(width >= 0 && width <= Long.SIZE);
    bit = (long) in.take((long) miniblockValues / Byte.SIZE * width) * Byte.SIZE;
    leftInMiniblock = miniblockValues;
  }
}
