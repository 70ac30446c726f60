package dev.kindling.operator.aggregate;

import java.util.List;

/** A function whose buffer is its value, and is null until a row comes. It merges as it updates. */
record ValueAggregator(RowFilter filter, Accumulator.Factory<ValueAccumulator> fold)
    implements Aggregator {
  @Override
  public Output start(Accumulators task) {
    Accumulators.Subset subset = task.over(filter).counted();
    ValueAccumulator accumulator = subset.accumulator(fold);
    return (from, rows) ->
        List.of(NullMasks.nullWhereZero(accumulator.values(from, rows), subset.taken(from, rows)));
  }
}
