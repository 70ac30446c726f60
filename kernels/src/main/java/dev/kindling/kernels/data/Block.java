package dev.kindling.kernels.data;

/** The unit of work: few enough rows that a kernel's arrays stay in the processor's cache. */
public final class Block {
  /** The most rows in a block. */
  public static final int ROWS = 1024;

  /** The words in a block's bitmap. Row {@code r} is bit {@code r % 64} of word {@code r / 64}. */
  public static final int WORDS = ROWS / Long.SIZE;

  /**
   * A loop that steps by 64-bit lanes touches a whole 32-bit vector, so it may run past the end.
   */
  private static final int PADDING = 32;

  private Block() {}

  /** A new array for one block of a lane: {@code int[]}, {@code long[]} or {@code double[]}. */
  public static Object newArray(Lane lane) {
    return switch (lane) {
      case BOOL -> new long[WORDS];
      case INT -> new int[ROWS + PADDING];
      case LONG -> new long[ROWS];
      case DOUBLE -> new double[ROWS];
    };
  }
}
