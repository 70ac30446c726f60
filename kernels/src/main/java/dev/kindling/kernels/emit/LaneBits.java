package dev.kindling.kernels.emit;

import java.util.stream.IntStream;

/** Lane {@code n} holds bit {@code n}. Emitted code reads these to turn a bitmap into a mask. */
@SuppressWarnings("MutablePublicArray") // Emitted classes live in other loaders, and only read.
public final class LaneBits {
  public static final int[] INTS = IntStream.range(0, 32).map(lane -> 1 << lane).toArray();
  public static final long[] LONGS = IntStream.range(0, 16).mapToLong(lane -> 1L << lane).toArray();

  private LaneBits() {}
}
