package dev.kindling.cache;

import dev.kindling.kernels.data.Bits;
import java.nio.ByteBuffer;

/** A view on one stored bit per row. */
final class Bitmap {
  private final ByteBuffer data;
  private final int start;

  /** A view on the bitmap at the buffer's position, which moves past it. */
  Bitmap(ByteBuffer in, int rows) {
    data = in;
    start = in.position();
    in.position(start + bytes(rows));
  }

  static int bytes(int rows) {
    return Bits.words(rows) * Long.BYTES;
  }

  static void write(long[] bits, int rows, ByteBuffer out) {
    for (int word = 0; word < Bits.words(rows); word++) {
      out.putLong(bits[word]);
    }
  }

  boolean get(int row) {
    return (data.get(start + (row >>> 3)) >>> (row & 7) & 1) != 0;
  }

  /** The 64 bits from a row that is a multiple of 64. */
  long word(int row) {
    return data.getLong(start + (row >>> 3));
  }

  /** Copies bits, from a row that is a multiple of 64, to the start of {@code into}. */
  void read(int from, int rows, long[] into) {
    for (int word = 0; word < Bits.words(rows); word++) {
      into[word] = word(from + word * Long.SIZE);
    }
  }
}
