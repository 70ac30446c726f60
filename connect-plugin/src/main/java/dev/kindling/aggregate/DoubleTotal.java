package dev.kindling.aggregate;

import dev.kindling.columns.Values;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;

/** A sum that is a double, rounded after each row as Spark's is. */
final class DoubleTotal implements Accumulator {
  /** Up to here every integer is a double, so no addition rounds and their order cannot matter. */
  private static final long EXACT = 1L << 53;

  private final BlockSum block;
  private double[] sums = {};

  DoubleTotal(Dense dense) {
    block = new BlockSum(dense);
  }

  @Override
  public void resize(int groups) {
    sums = Arrays.copyOf(sums, groups);
  }

  @Override
  public void add(Values values, Rows live) {
    Column lanes = values.lanes();
    if (lanes.lane() == Lane.DOUBLE) {
      addDoubles(lanes.doubles(), live);
      return;
    }
    if (!live.grouped) {
      block.compute(lanes, live);
      if (block.staysWithin((long) sums[0], EXACT)) {
        sums[0] += (double) block.sum(0);
        return;
      }
    }
    long[] numbers = block.asLongs(lanes);
    int[] rows = live.list();
    for (int i = 0; i < live.count; i++) {
      sums[live.groups[i]] += (double) numbers[rows[i]];
    }
  }

  @Override
  public void write(int group, UnsafeRowWriter row, int field) {
    row.write(field, sums[group]);
  }

  private void addDoubles(double[] values, Rows live) {
    int[] rows = live.list();
    if (live.grouped) {
      for (int i = 0; i < live.count; i++) {
        sums[live.groups[i]] += values[rows[i]];
      }
      return;
    }
    double sum = sums[0];
    for (int i = 0; i < live.count; i++) {
      sum += values[rows[i]];
    }
    sums[0] = sum;
  }
}
