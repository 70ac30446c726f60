package dev.kindling.source.parquet;

import dev.kindling.kernels.data.Bits;
import java.util.Arrays;

/** The repetition and definition levels that one leaf has in one batch: a pair for each entry. */
final class Levels {
  private int[] repetitions = {};
  private int[] definitions = {};
  private int size;

  int size() {
    return size;
  }

  void clear() {
    size = 0;
  }

  void append(int[] repetition, int[] definition, int from, int count) {
    int end = Math.addExact(size, count);
    if (definitions.length < end) {
      repetitions = Arrays.copyOf(repetitions, Math.max(end, 2 * size));
      definitions = Arrays.copyOf(definitions, repetitions.length);
    }
    System.arraycopy(repetition, from, repetitions, size, count);
    System.arraycopy(definition, from, definitions, size, count);
    size = end;
  }

  /** Which slots of the leaf, or of a field around it, are not null; from one entry on. */
  Validity slots(Field.Depth depth, int from) {
    long[] bits = new long[Bits.words(size - from)];
    int slots = 0;
    long word = 0;
    for (int i = from; i < size; i++) {
      int starts = startsSlot(depth, i);
      word |= (long) (starts & atLeast(definitions[i], depth.present())) << slots;
      slots += starts;
      if (starts > (slots & 63)) {
        bits[(slots - 1) >>> 6] = word;
        word = 0;
      }
    }
    if (word != 0) {
      bits[slots >>> 6] = word;
    }
    return new Validity(bits, slots);
  }

  /** For each slot of a list or a map, and for the end, the number of elements before it. */
  int[] offsets(Field.Depth depth, int slots) {
    int[] offsets = new int[slots + 1];
    int slot = 0;
    int elements = 0;
    for (int i = 0; i < size; i++) {
      // What an entry that starts no slot writes here, a later one overwrites.
      offsets[slot] = elements;
      slot += startsSlot(depth, i);
      elements +=
          atLeast(depth.repetition() + 1, repetitions[i])
              & atLeast(definitions[i], depth.present() + 1);
    }
    offsets[slots] = elements;
    return offsets;
  }

  private int startsSlot(Field.Depth depth, int entry) {
    return atLeast(depth.repetition(), repetitions[entry])
        & atLeast(definitions[entry], depth.slot());
  }

  /** 1 or 0, with no branch: nulls and the lengths of lists cannot be predicted. */
  static int atLeast(int level, int least) {
    return (least - 1 - level) >>> 31;
  }
}
