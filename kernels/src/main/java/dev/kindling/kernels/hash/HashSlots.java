package dev.kindling.kernels.hash;

/**
 * Open addressing for things that are numbered from 0. A slot holds a hash beside the number, so
 * that neither a mismatch nor growing has to look at the things themselves.
 */
final class HashSlots {
  private HashSlots() {}

  /** Where to start looking. It goes by the hash's top bits, which keeps growing sequential. */
  static int first(long[] slots, int hash) {
    return hash >>> (Integer.numberOfLeadingZeros(slots.length) + 1);
  }

  static int next(long[] slots, int position) {
    return (position + 1) & (slots.length - 1);
  }

  /** Never 0, which is an empty slot. */
  static long of(int hash, int number) {
    return (long) hash << Integer.SIZE | (number + 1L);
  }

  /** Of a slot; and of a 64-bit hash, the part that a slot keeps. */
  static int hash(long slot) {
    return (int) (slot >>> Integer.SIZE);
  }

  /** It is -1 for an empty slot. */
  static int number(long slot) {
    return (int) slot - 1;
  }

  /** The slots for so many entries. Where they fit the processor's cache, collisions cost most. */
  static int lengthFor(int entries) {
    long least = entries <= 1 << 13 ? 4L * entries : Math.max(1 << 15, entries * 8L / 5);
    if (least > 1 << 30) {
      throw new IllegalStateException("one hash table cannot hold " + entries + " keys");
    }
    return Integer.highestOneBit((int) Math.max(least, 8) - 1) << 1;
  }

  /** Adds an entry that is known to be new. */
  static void add(long[] slots, long slot) {
    int position = first(slots, hash(slot));
    while (slots[position] != 0) {
      position = next(slots, position);
    }
    slots[position] = slot;
  }

  static long[] grown(long[] slots, int length) {
    long[] grown = new long[length];
    for (long slot : slots) {
      if (slot != 0) {
        add(grown, slot);
      }
    }
    return grown;
  }
}
