package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;

/** A sum that is a double, rounded after each row as Spark's is. */
final class DoubleSumAccumulator implements SumAccumulator {
  /** Up to here every integer is a double, so no addition rounds and their order cannot matter. */
  private static final long EXACT = 1L << 53;

  record Of(int column, boolean ofIntegers) implements Accumulator.Factory<SumAccumulator> {
    @Override
    public SumAccumulator create(Accumulators task) {
      return new DoubleSumAccumulator(this, task);
    }
  }

  private final ArgumentValues values;
  private final boolean ofIntegers;
  private final BlockSum block;
  private final GroupStates.Longs sums;

  /** The sums from before the {@link SortFallback}. */
  private final GroupStates.Longs early;

  private DoubleSumAccumulator(Of sum, Accumulators task) {
    values = task.argument(sum.column()).asNumbers();
    ofIntegers = sum.ofIntegers();
    block = new BlockSum(task);
    sums = task.states().longs(0);
    early = task.states().longs(0);
  }

  @Override
  public void add(GroupedRows rows) {
    if (ofIntegers) {
      addIntegers(rows, sums.array());
    } else {
      addDoubles(rows, sums.array());
    }
  }

  @Override
  public FlatVector sums(int from, int rows) {
    long[] totals = sums.copy(from, rows);
    for (int row = 0; !early.isUntouched() && row < rows; row++) {
      add(totals, row, Double.longBitsToDouble(early.get(from + row)));
    }
    return new FlatVector(ValueType.DOUBLE, rows, totals, null);
  }

  @Override
  public void fallBack(int groups) {
    sums.moveTo(early, groups);
  }

  private void addIntegers(GroupedRows rows, long[] totals) {
    if (rows.hasFewGroups() && addInAnyOrder(rows, totals)) {
      return;
    }
    long[] numbers = values.longs();
    int[] list = rows.list();
    for (int i = 0; i < rows.count; i++) {
      add(totals, rows.groups[i], (double) numbers[list[i]]);
    }
  }

  private boolean addInAnyOrder(GroupedRows rows, long[] totals) {
    block.compute(values, rows);
    for (int group = 0; group < rows.groupCount; group++) {
      if (!block.staysWithin((long) Double.longBitsToDouble(totals[group]), EXACT)) {
        return false;
      }
    }
    for (int group = 0; group < rows.groupCount; group++) {
      add(totals, group, (double) block.sum(group));
    }
    return true;
  }

  private void addDoubles(GroupedRows rows, long[] totals) {
    double[] numbers = values.doubles();
    int[] list = rows.list();
    if (rows.grouped) {
      for (int i = 0; i < rows.count; i++) {
        add(totals, rows.groups[i], numbers[list[i]]);
      }
      return;
    }
    double sum = Double.longBitsToDouble(totals[0]);
    for (int i = 0; i < rows.count; i++) {
      sum += numbers[list[i]];
    }
    totals[0] = Double.doubleToRawLongBits(sum);
  }

  private static void add(long[] totals, int group, double value) {
    totals[group] = Double.doubleToRawLongBits(Double.longBitsToDouble(totals[group]) + value);
  }
}
