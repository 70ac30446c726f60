package dev.kindling.kernels.sort;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sorts longs that are not negative by their upper bits, most significant digit first, stably. */
final class RadixSort {
  /** Up to here an insertion sort is done before a histogram is cleared and summed. */
  private static final int FEW = 24;

  /** 2,048 counters, and as many lines being written, stay in the processor's nearest caches. */
  private static final int MAX_DIGIT = 11;

  /** A histogram for each depth of the recursion. Every digit has a bit at least. */
  private final int[] @Nullable [] histograms = new int[Long.SIZE][];

  private final long[] words;
  private final long[] scratch;

  RadixSort(long[] words, long[] scratch) {
    this.words = words;
    this.scratch = scratch;
  }

  /** Words that are equal from {@code lowestBit} up must be in ascending order already. */
  void sort(int from, int to, int lowestBit) {
    sort(from, to, lowestBit, 0);
  }

  private void sort(int from, int to, int lowestBit, int depth) {
    if (to - from <= FEW) {
      insertionSort(from, to);
      return;
    }
    long differences = 0;
    long descents = 0;
    for (int i = from + 1; i < to; i++) {
      differences |= words[i] ^ words[i - 1];
      descents |= words[i] - words[i - 1];
    }
    if (descents >= 0) {
      return;
    }
    int top = Long.SIZE - Long.numberOfLeadingZeros(differences);
    int logSize = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(to - from);
    int digit = Math.min(top - lowestBit, Math.min(MAX_DIGIT, logSize));
    int[] ends = scatter(from, to, top - digit, 1 << digit, depth);
    if (top - digit > lowestBit) {
      for (int bucket = 0, start = from; start < to; start = ends[bucket++]) {
        if (ends[bucket] - start > 1) {
          sort(start, ends[bucket], lowestBit, depth + 1);
        }
      }
    }
  }

  /** Orders the words by one digit, and returns where each bucket ends. */
  private int[] scatter(int from, int to, int shift, int buckets, int depth) {
    int[] next = histograms[depth];
    if (next == null || next.length < buckets) {
      next = new int[buckets];
      histograms[depth] = next;
    } else {
      Arrays.fill(next, 0, buckets, 0);
    }
    int mask = buckets - 1;
    for (int i = from; i < to; i++) {
      next[(int) (words[i] >>> shift) & mask]++;
    }
    for (int bucket = 0, start = from; bucket < buckets; bucket++) {
      int count = next[bucket];
      next[bucket] = start;
      start += count;
    }
    for (int i = from; i < to; i++) {
      long word = words[i];
      scratch[next[(int) (word >>> shift) & mask]++] = word;
    }
    System.arraycopy(scratch, from, words, from, to - from);
    return next;
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      int at = i;
      for (; at > from && words[at - 1] > word; at--) {
        words[at] = words[at - 1];
      }
      words[at] = word;
    }
  }
}
