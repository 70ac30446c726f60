package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import java.util.List;

/** The number of rows that a filter takes, or the sum of a column of earlier counts. */
record CountAggregator(RowFilter filter, int counts) implements Aggregator {
  private static final int ROWS = -1;

  static CountAggregator of(RowFilter filter) {
    return new CountAggregator(filter, ROWS);
  }

  static CountAggregator merging(int counts) {
    return new CountAggregator(RowFilter.ALL, counts);
  }

  @Override
  public Output start(Accumulators task) {
    if (counts == ROWS) {
      Accumulators.Subset subset = task.over(filter).counted();
      return (from, rows) ->
          List.of(new FlatVector(ValueType.LONG, rows, subset.taken(from, rows), null));
    }
    SumAccumulator sum = task.over(filter).accumulator(new IntegerSumAccumulator.Of(counts, null));
    return (from, rows) -> List.of(sum.sums(from, rows));
  }
}
