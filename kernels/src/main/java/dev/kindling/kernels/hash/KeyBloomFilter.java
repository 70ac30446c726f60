package dev.kindling.kernels.hash;

/** A Bloom filter that keeps all of a key's bits in one word, so a test reads memory once. */
final class KeyBloomFilter {
  /** With three bits a key, this lets through about one absent key in 25, at the worst. */
  private static final int MAX_KEYS_PER_WORD = 8;

  private final long[] words;
  private final int shift;

  KeyBloomFilter(int keys) {
    words = new long[Integer.highestOneBit(Math.max(64, keys / MAX_KEYS_PER_WORD)) * 2];
    shift = Long.SIZE - Integer.numberOfTrailingZeros(words.length);
  }

  void add(long[] hashes, int length) {
    for (int row = 0; row < length; row++) {
      words[(int) (hashes[row] >>> shift)] |= mask(hashes[row]);
    }
  }

  /** Lists the rows whose hashes may have been added, and returns how many there are. */
  int listPresent(long[] hashes, int length, int[] rows) {
    int count = 0;
    for (int row = 0; row < length; row++) {
      long missing = mask(hashes[row]) & ~words[(int) (hashes[row] >>> shift)];
      rows[count] = row;
      count += (int) (~(missing | -missing) >>> 63);
    }
    return count;
  }

  long retainedBytes() {
    return (long) Long.BYTES * words.length;
  }

  /** From the bits just below those that can choose the word. */
  private static long mask(long hash) {
    return 1L << (hash >>> 19) | 1L << (hash >>> 25) | 1L << (hash >>> 31);
  }
}
