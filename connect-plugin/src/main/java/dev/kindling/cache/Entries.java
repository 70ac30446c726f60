package dev.kindling.cache;

import java.nio.ByteBuffer;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** A view on byte strings: their count, their {@link Packed} bounds, and their bytes end to end. */
final class Entries {
  /** Lets a reader copy the last entry in whole words. */
  private static final int PADDING = Long.BYTES;

  private final int count;
  private final Packed bounds;
  private final byte[] data;
  private final int start;

  Entries(ByteBuffer in) {
    count = in.getInt();
    bounds = new Packed(in, count + 1);
    data = in.array();
    start = in.arrayOffset() + in.position();
  }

  /** The most bytes that {@link #write} takes, for entries of this total length. */
  static int maxBytes(int count, int length) {
    return Integer.BYTES + Packed.maxBytes(count + 1) + length + PADDING;
  }

  /** Writes the first {@code count} entries. Only their bytes matter: they need not be text. */
  static void write(UTF8String[] entries, int count, ByteBuffer out) {
    long[] bounds = new long[count + 1];
    for (int i = 0; i < count; i++) {
      bounds[i + 1] = bounds[i] + entries[i].numBytes();
    }
    out.putInt(count);
    Packed.write(bounds, count + 1, 0, bounds[count], out);
    long address = (long) Platform.BYTE_ARRAY_OFFSET + out.position();
    // Moved first, because it checks the bounds that the copies do not.
    out.position(out.position() + (int) bounds[count]).putLong(0);
    for (int i = 0; i < count; i++) {
      entries[i].writeToMemory(out.array(), out.arrayOffset() + address + bounds[i]);
    }
  }

  int count() {
    return count;
  }

  byte[] data() {
    return data;
  }

  /** Where in {@link #data} an entry starts, which is where the one before it ends. */
  int start(int entry) {
    return start + (int) bounds.get(entry);
  }

  /** Decodes {@link #start} for {@code count} entries, to the start of {@code into}. */
  void readStarts(int from, int count, int[] into) {
    bounds.read(from, count, into);
    for (int i = 0; i < count; i++) {
      into[i] += start;
    }
  }

  UTF8String get(int entry) {
    int from = start(entry);
    return UTF8String.fromBytes(data, from, start(entry + 1) - from);
  }
}
