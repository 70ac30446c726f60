package dev.kindling.kernels.sort;

import java.util.Arrays;

/** Sorts doubles by their bits, in the order of {@link Double#compare}. It is for one thread. */
public final class DoubleSort {
  /** Fewer values do not repay the passes that turn them into words and back. */
  private static final int FEW = 64;

  private long[] words = {};
  private long[] scratch = {};

  /** Sorts the first so many values. A NaN may lose its payload. */
  public void sort(double[] values, int count) {
    if (count < FEW) {
      Arrays.sort(values, 0, count);
      return;
    }
    if (words.length < count) {
      words = new long[count];
      scratch = new long[count];
    }
    // The negative values go to the front, inverted, so that each side ascends as whole numbers.
    int negatives = 0;
    long anyBits = 0;
    for (int i = 0, end = count; i < count; i++) {
      long bits = Double.doubleToLongBits(values[i]);
      anyBits |= bits;
      if (bits < 0) {
        words[negatives++] = ~bits;
      } else {
        words[--end] = bits;
      }
    }
    RadixSort radix = new RadixSort(words, scratch);
    int lowestBit = Long.numberOfTrailingZeros(anyBits);
    radix.sort(0, negatives, lowestBit);
    radix.sort(negatives, count, lowestBit);
    for (int i = 0; i < count; i++) {
      values[i] = Double.longBitsToDouble(i < negatives ? ~words[i] : words[i]);
    }
  }
}
