package dev.kindling.aggregate;

import java.util.Arrays;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Numbers distinct byte strings from 0, and keeps copies of them end to end. */
final class Interner {
  private long[] slots = new long[64];
  private int[] starts = new int[33];
  private byte[] data = new byte[256];
  private int count;

  int idOf(UTF8String value) {
    int hash = value.hashCode();
    int position = Slots.first(slots, hash);
    for (long slot; (slot = slots[position]) != 0; position = Slots.next(slots, position)) {
      if (Slots.hash(slot) == hash && get(Slots.number(slot)).binaryEquals(value)) {
        return Slots.number(slot);
      }
    }
    slots[position] = Slots.of(hash, count);
    append(value);
    return count - 1;
  }

  UTF8String get(int id) {
    return UTF8String.fromBytes(data, starts[id], starts[id + 1] - starts[id]);
  }

  long bytes() {
    return (long) slots.length * Long.BYTES + (long) starts.length * Integer.BYTES + data.length;
  }

  private void append(UTF8String value) {
    int start = starts[count];
    int end = Math.addExact(start, value.numBytes());
    if (end > data.length) {
      data = Arrays.copyOf(data, Math.max(end, data.length + data.length / 2));
    }
    value.writeToMemory(data, (long) Platform.BYTE_ARRAY_OFFSET + start);
    starts[++count] = end;
    if (count == starts.length - 1) {
      starts = Arrays.copyOf(starts, 2 * count + 1);
      slots = Slots.grown(slots, 4 * count);
    }
  }
}
