package dev.kindling.operator.aggregate;

import dev.kindling.kernels.data.Block;

/**
 * Each group's sum of a batch's integers in any order, and how large a partial sum could have been.
 */
final class BlockSum {
  private final Accumulators task;
  private final long[] sums = new long[GroupedRows.FEW_GROUPS];
  private long magnitudes;

  BlockSum(Accumulators task) {
    this.task = task;
  }

  /** For rows that have few groups. */
  void compute(ArgumentValues values, GroupedRows rows) {
    int[] ints = values.ints();
    if (rows.grouped) {
      long[] numbers = values.longs();
      reduce(numbers, rows.size);
      for (int group = 0; group < rows.groupCount; group++) {
        sums[group] = rows.sum(numbers, group);
      }
    } else if (ints != null) {
      reduce(task.dense().ints(ints, rows, 0), DenseValues.length(rows));
    } else {
      reduce(task.dense().longs(values.longs(), rows, 0), DenseValues.length(rows));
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
