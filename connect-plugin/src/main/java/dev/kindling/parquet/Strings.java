package dev.kindling.parquet;

import java.util.Arrays;
import org.apache.spark.unsafe.types.UTF8String;

/** A list of byte strings in one array: a dictionary, or the plain values of a batch. */
final class Strings {
  private final int[] starts;
  private final int[] lengths;
  private byte[] data = {};
  private int used;

  Strings(int capacity) {
    starts = new int[capacity];
    lengths = new int[capacity];
  }

  /** Copies plain values in one piece, with the lengths between them. */
  void read(Bytes page, int at, int count) {
    byte[] source = page.data();
    int first = page.position();
    int end = first + page.remaining();
    int shift = freeFrom(at) - first;
    int position = first;
    for (int i = at; i < at + count; i++) {
      int length = Bytes.intAt(source, position);
      position += Integer.BYTES;
      Declined.unless(length >= 0 && length <= end - position);
      starts[i] = position + shift;
      lengths[i] = length;
      position += length;
    }
    append(source, page.take(position - first), position - first);
  }

  /** Copies these rows' entries from a dictionary. */
  void lookUp(Strings dictionary, int[] ids, int at, int count) {
    freeFrom(at);
    for (int i = at; i < at + count; i++) {
      starts[i] = used;
      lengths[i] = dictionary.lengths[ids[i]];
      append(dictionary.data, dictionary.starts[ids[i]], lengths[i]);
    }
  }

  void spread(Validity validity) {
    validity.spread(starts);
    validity.spread(lengths);
  }

  UTF8String view(int index) {
    return UTF8String.fromBytes(data, starts[index], lengths[index]);
  }

  byte[] copy(int index) {
    return Arrays.copyOfRange(data, starts[index], starts[index] + lengths[index]);
  }

  /** The first value of a batch overwrites the batch before it. */
  private int freeFrom(int at) {
    used = at == 0 ? 0 : used;
    return used;
  }

  private void append(byte[] source, int start, int length) {
    int needed = Math.addExact(used, length);
    if (needed > data.length) {
      data = Arrays.copyOf(data, Math.max(needed, data.length * 2));
    }
    System.arraycopy(source, start, data, used, length);
    used = needed;
  }
}
