package dev.kindling.source.parquet;

import java.util.Arrays;

/** Decodes Parquet's hybrid of repeated and bit-packed runs: levels, dictionary ids, booleans. */
final class Runs {
  private final Bytes in;
  private final int width;
  private final int limit;
  private final Unpack unpack;
  private int left;
  private boolean packed;
  private int repeated;

  /** In a packed run, where in the array the next value starts. */
  private long bit;

  /** Any value that is not below the limit is damage. */
  Runs(Bytes in, int width, int limit) {
    // No dictionary is so large that an id needs its sign bit.
    Declined.unless(width < Integer.SIZE);
    this.in = in;
    this.width = width;
    this.limit = limit;
    unpack = new Unpack(width, limit);
    // With no bits there is only one value, and Spark reads no run.
    left = width == 0 ? Integer.MAX_VALUE : 0;
  }

  private Runs(Runs other) {
    in = other.in.copy();
    width = other.width;
    limit = other.limit;
    unpack = other.unpack;
    left = other.left;
    packed = other.packed;
    repeated = other.repeated;
    bit = other.bit;
  }

  static Runs ofBits(Bytes in) {
    return new Runs(in, 1, 2);
  }

  /** Repetition or definition levels, up to a highest one. */
  static Runs ofLevels(Bytes in, int highest) {
    return new Runs(in, Integer.SIZE - Integer.numberOfLeadingZeros(highest), highest + 1);
  }

  void readInts(int[] into, int at, int count) {
    Declined.unless(count == 0 || limit > 0);
    for (int end = at + count; at < end; ) {
      int some = nextPiece(end - at);
      if (packed) {
        unpack.read(in.data(), bit, into, at, at + some);
        bit += (long) some * width;
      } else {
        Arrays.fill(into, at, at + some, repeated);
      }
      at += some;
    }
  }

  /** The values at these distances from here, which ascend strictly. It does not move on. */
  void peek(int[] distances, int count, int[] into) {
    Declined.unless(count == 0 || limit > 0);
    Runs cursor = new Runs(this);
    int mask = (1 << width) - 1;
    int runStart = 0;
    for (int i = 0; i < count; i++) {
      while (distances[i] - runStart >= cursor.left) {
        runStart += cursor.left;
        cursor.startRun();
      }
      int value =
          cursor.packed
              ? (int) Bytes.bitsAt(in.data(), cursor.bit + (long) (distances[i] - runStart) * width)
                  & mask
              : cursor.repeated;
      Declined.unless(value < limit);
      into[i] = value;
    }
  }

  void skip(int count) {
    while (count > 0) {
      int some = nextPiece(count);
      bit += (long) some * width;
      count -= some;
    }
  }

  /** Skips values of one bit, and returns how many of them are 1. */
  int skipBits(int count) {
    int ones = 0;
    while (count > 0) {
      int some = nextPiece(count);
      ones += packed ? Bitmaps.count(in.data(), bit, some) : repeated * some;
      bit += some;
      count -= some;
    }
    return ones;
  }

  /** Of values of one bit, sets those that are 1 in a cleared bitmap. */
  void readBits(long[] into, int at, int count) {
    for (int end = at + count; at < end; ) {
      int some = nextPiece(end - at);
      if (packed) {
        Bitmaps.copy(in.data(), bit, into, at, some);
        bit += some;
      } else if (repeated != 0) {
        Bitmaps.set(into, at, some);
      }
      at += some;
    }
  }

  /** Takes up to so many values from the current run, or from the next. */
  private int nextPiece(int most) {
    if (left == 0) {
      startRun();
    }
    int some = Math.min(left, most);
    left -= some;
    return some;
  }

  private void startRun() {
    long header = in.readVarint();
    packed = (header & 1) != 0;
    long length = header >>> 1;
    long values = packed ? length * Unpack.GROUP : length;
    Declined.unless(values > 0 && values <= Integer.MAX_VALUE);
    left = (int) values;
    if (packed) {
      bit = (long) in.take(length * width) * Byte.SIZE;
    } else {
      int bytes = Math.ceilDiv(width, Byte.SIZE);
      repeated =
          (int) (Bytes.longAt(in.data(), in.take(bytes)) & ((1L << (bytes * Byte.SIZE)) - 1));
      Declined.unless(repeated >= 0 && repeated < limit);
    }
  }
}
