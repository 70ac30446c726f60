package dev.kindling.aggregate;

import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;

/**
 * Each group's sum of a block's live integers in any order, and how large a partial sum could have
 * been.
 */
final class BlockSum {
  private final Dense dense;
  private final long[] sums = new long[Rows.FEW_GROUPS];
  private long magnitudes;

  BlockSum(Dense dense) {
    this.dense = dense;
  }

  /** For rows that have few groups. */
  void compute(Column values, Rows rows) {
    long[] live = rows.bits;
    int count = rows.count;
    if (rows.grouped) {
      long[] numbers = dense.asLongs(values);
      reduce(numbers, Block.ROWS);
      for (int group = 0; group < rows.groupCount; group++) {
        sums[group] = rows.sum(numbers, group);
      }
    } else if (values.lane() == Lane.INT) {
      reduce(dense.ints(values.ints(), live, count, 0), Dense.length(count));
    } else {
      reduce(dense.longs(values.longs(), live, count, 0), Dense.length(count));
    }
  }

  /** It wraps on overflow. */
  long sum(int group) {
    return sums[group];
  }

  /** Whether every partial sum from {@code start}, in every order, is within {@code ±limit}. */
  boolean staysWithin(long start, long limit) {
    if (magnitudes >= limit / Block.ROWS) {
      return false;
    }
    long room = limit - (magnitudes + 1) * Block.ROWS;
    return start >= -room && start <= room;
  }

  long[] asLongs(Column values) {
    return dense.asLongs(values);
  }

  /** Sums the halves apart: 1,024 of them fit an int, and so the loop keeps one lane width. */
  private void reduce(int[] values, int length) {
    int high = 0;
    int low = 0;
    int bits = 0;
    for (int i = 0; i < length; i++) {
      int value = values[i];
      high += value >> 16;
      low += value & 0xFFFF;
      bits |= value ^ value >> 31;
    }
    sums[0] = ((long) high << 16) + low;
    magnitudes = bits;
  }

  private void reduce(long[] values, int length) {
    long total = 0;
    long bits = 0;
    for (int i = 0; i < length; i++) {
      total += values[i];
      bits |= values[i] ^ values[i] >> 63;
    }
    sums[0] = total;
    magnitudes = bits;
  }
}
