package dev.kindling.source.cache;

import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.Selection;
import java.nio.ByteBuffer;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A view on byte strings: their count, their {@link Packed} bounds, and their bytes end to end. */
final class Entries {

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
    return Integer.BYTES + Packed.maxBytes(count + 1) + length;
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
    out.position(out.position() + (int) bounds[count]);
    for (int i = 0; i < count; i++) {
      entries[i].writeToMemory(out.array(), out.arrayOffset() + address + bounds[i]);
    }
  }

  int count() {
    return count;
  }

  /** A run of entries. */
  BytesVector read(int from, int rows, long @Nullable [] validity) {
    int[] starts = new int[rows + 1];
    int[] lengths = new int[rows];
    bounds.read(from, rows + 1, starts);
    for (int i = 0; i < rows; i++) {
      lengths[i] = starts[i + 1] - starts[i];
    }
    for (int i = 0; i < rows; i++) {
      starts[i] += start;
    }
    return new BytesVector(rows, data, starts, lengths, validity);
  }

  /** The selected entries, counted from {@code from}. */
  BytesVector gather(int from, Selection selection, long @Nullable [] validity) {
    int[] starts = new int[selection.count()];
    int[] lengths = new int[starts.length];
    for (int i = 0; i < starts.length; i++) {
      int entry = from + selection.rows()[i];
      int first = (int) bounds.get(entry);
      starts[i] = start + first;
      lengths[i] = (int) bounds.get(entry + 1) - first;
    }
    return new BytesVector(starts.length, data, starts, lengths, validity);
  }
}
