package dev.kindling.aggregate;

import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import org.apache.spark.sql.catalyst.InternalRow;

/** A sum that is a double, rounded after each row as Spark's is. */
final class DoubleTotal implements Total {
  /** Up to here every integer is a double, so no addition rounds and their order cannot matter. */
  private static final long EXACT = 1L << 53;

  private final BlockSum block;
  private double sum;

  DoubleTotal(Dense dense) {
    block = new BlockSum(dense);
  }

  @Override
  public void add(Column values, long[] live, int count) {
    if (values.lane() == Lane.DOUBLE) {
      sum = inOrder(sum, values.doubles(), live);
      return;
    }
    block.compute(values, live, count);
    if (block.staysWithin((long) sum, EXACT)) {
      sum += (double) block.sum();
      return;
    }
    for (int word = 0; word < Block.WORDS; word++) {
      for (long left = live[word]; left != 0; left &= left - 1) {
        sum += (double) BlockSum.valueAt(values, Dense.row(word, left));
      }
    }
  }

  @Override
  public void write(InternalRow buffer, int field) {
    buffer.setDouble(field, sum);
  }

  private static double inOrder(double start, double[] values, long[] live) {
    double sum = start;
    for (int word = 0; word < Block.WORDS; word++) {
      for (long left = live[word]; left != 0; left &= left - 1) {
        sum += values[Dense.row(word, left)];
      }
    }
    return sum;
  }
}
