package dev.kindling.aggregate;

/**
 * Open addressing for things that are numbered from 0. A slot holds a hash beside the number, so
 * that neither a mismatch nor growing has to look at the things themselves.
 */
final class Slots {
  private Slots() {}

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

  static int hash(long slot) {
    return (int) (slot >>> Integer.SIZE);
  }

  static int number(long slot) {
    return (int) slot - 1;
  }

  /** The length is a power of two. */
  static long[] grown(long[] slots, int length) {
    long[] grown = new long[length];
    for (long slot : slots) {
      if (slot != 0) {
        int position = first(grown, hash(slot));
        while (grown[position] != 0) {
          position = next(grown, position);
        }
        grown[position] = slot;
      }
    }
    return grown;
  }
}
