package dev.kindling.operator.write;

import java.util.Arrays;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/** Parquet's hybrid of run lengths and bit packing, for dictionary ids and definition levels. */
final class HybridEncoder {
  /** Values are packed in groups of eight, and a run has at least as many. */
  static final int GROUP = 8;

  /** The most groups whose header fits one byte. */
  private static final int MAX_GROUPS = 63;

  private HybridEncoder() {}

  /** Appends values of so many bits each. */
  static void encode(int[] values, int count, int width, PageBuffer out) {
    BytePacker packer = Packer.LITTLE_ENDIAN.newBytePacker(width);
    int from = 0;
    while (from < count) {
      int to = from;
      if (startsRun(values, from, count)) {
        while (to < count && values[to] == values[from]) {
          to++;
        }
        run(values[from], to - from, width, out);
      } else {
        do {
          to += GROUP;
        } while (to < count && to - from < MAX_GROUPS * GROUP && !startsRun(values, to, count));
        pack(values, from, Math.min(to, count), packer, out);
      }
      from = to;
    }
  }

  /** Appends one value, so many times. */
  static void run(int value, int count, int width, PageBuffer out) {
    long header = 2L * count;
    for (; header >= 0x80; header >>>= 7) {
      out.append((int) header | 0x80);
    }
    out.append((int) header);
    for (int shift = 0; shift < width; shift += Byte.SIZE) {
      out.append(value >>> shift);
    }
  }

  private static boolean startsRun(int[] values, int from, int count) {
    if (from + GROUP > count) {
      return false;
    }
    int differences = 0;
    for (int i = 1; i < GROUP; i++) {
      differences |= values[from + i] ^ values[from];
    }
    return differences == 0;
  }

  private static void pack(int[] values, int from, int to, BytePacker packer, PageBuffer out) {
    int groups = Math.ceilDiv(to - from, GROUP);
    int width = packer.getBitWidth();
    out.append(2 * groups + 1);
    int at = out.appendRoom((long) groups * width);
    for (int first = from; first < to; first += GROUP, at += width) {
      if (first + GROUP <= to) {
        packer.pack8Values(values, first, out.data(), at);
      } else {
        int[] padded = Arrays.copyOf(Arrays.copyOfRange(values, first, to), GROUP);
        packer.pack8Values(padded, 0, out.data(), at);
      }
    }
  }
}
