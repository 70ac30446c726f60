package dev.kindling.operator.aggregate;

import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.util.List;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/**
 * {@code sum} or {@code avg}.
 *
 * @param filter takes no null
 * @param mergedColumn the second column of the buffers that it merges, or {@link #NONE}
 * @param evaluation null if it gives the buffer
 */
record SumAggregator(
    RowFilter filter,
    Accumulator.Factory<SumAccumulator> sum,
    Layout layout,
    int mergedColumn,
    @Nullable SumEvaluation evaluation)
    implements Aggregator {
  static final int NONE = -1;

  /** The fields of Spark's buffer. Beside a second field, a null sum is one that has overflowed. */
  enum Layout {
    SUM_OR_NULL,
    SUM_AND_IS_EMPTY,
    SUM_AND_COUNT
  }

  @Override
  public Output start(Accumulators task) {
    Accumulators.Subset subset = task.over(filter).counted();
    SumAccumulator accumulator = subset.accumulator(sum);
    if (layout == Layout.SUM_OR_NULL) {
      return (from, rows) ->
          List.of(NullMasks.nullWhereZero(accumulator.sums(from, rows), subset.taken(from, rows)));
    }
    Output counts = counts(task);
    return (from, rows) -> {
      FlatVector sums = accumulator.sums(from, rows);
      if (mergedColumn != NONE) {
        sums = NullMasks.nullWhereSet(sums, subset.skipped(), from);
      }
      FlatVector count = counts.columns(from, rows).getFirst().flat();
      if (evaluation == null) {
        return List.of(sums, layout == Layout.SUM_AND_COUNT ? count : isZero(count));
      }
      return List.of(
          evaluation.evaluate(sums, count.values(), row -> exact(accumulator, subset, from + row)));
    };
  }

  /**
   * The rows behind each sum; where Spark keeps no count, a number that is 0 only if there are
   * none.
   */
  private Output counts(Accumulators task) {
    if (mergedColumn == NONE) {
      return CountAggregator.of(filter).start(task);
    }
    if (layout == Layout.SUM_AND_COUNT) {
      return CountAggregator.merging(mergedColumn).start(task);
    }
    Accumulators.Subset empty = task.over(new RowFilter(mergedColumn, List.of())).counted();
    Output all = CountAggregator.of(RowFilter.ALL).start(task);
    return (from, rows) -> {
      List<Vector> counts = all.columns(from, rows);
      long[] values = counts.getFirst().flat().values();
      long[] empties = empty.taken(from, rows);
      for (int row = 0; row < rows; row++) {
        values[row] -= empties[row];
      }
      return counts;
    };
  }

  private @Nullable Decimal exact(
      SumAccumulator accumulator, Accumulators.Subset subset, int group) {
    boolean mergedNull = mergedColumn != NONE && subset.skipped().get(group) != 0;
    return mergedNull ? null : ((DecimalSumAccumulator) accumulator).exact(group);
  }

  private static FlatVector isZero(FlatVector counts) {
    long[] flags = counts.values();
    for (int row = 0; row < counts.size(); row++) {
      flags[row] = flags[row] == 0 ? 1 : 0;
    }
    return new FlatVector(ValueType.BOOLEAN, counts.size(), flags, null);
  }
}
