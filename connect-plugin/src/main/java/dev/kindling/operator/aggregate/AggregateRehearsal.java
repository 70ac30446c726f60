package dev.kindling.operator.aggregate;

import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.ValueType;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DecimalType;

/** Runs the usual accumulators on a made-up batch, for the JIT. */
public final class AggregateRehearsal {
  private AggregateRehearsal() {}

  /** The batch starts with a bigint and an int. */
  public static void play(Batch batch) {
    Batch input = batch.project(1, 0, 1);
    long[] selected = new long[Block.WORDS];
    Arrays.fill(selected, 0x7FFF_FFFF_FFFF_FFF7L);
    Arrays.fill(selected, batch.size() / Long.SIZE, Block.WORDS, 0);
    for (int keys = 0; keys <= 1; keys++) {
      RowFilter rows = RowFilter.notNull(1);
      var sum = new DecimalSumAccumulator.Of(1, new DecimalType(28, 2), true);
      List<Aggregator> functions =
          List.of(
              CountAggregator.of(rows),
              CountAggregator.merging(2),
              new SumAggregator(
                  rows, sum, SumAggregator.Layout.SUM_AND_IS_EMPTY, SumAggregator.NONE, null));
      List<ValueType> types = List.of(ValueType.INT, ValueType.LONG, ValueType.INT);
      GroupTable groups =
          new GroupTable(
              new Aggregation(types, keys, functions, Aggregation.Repeats.FREELY, false, null));
      groups.add(input, null);
      groups.add(input, selected);
      var _ = groups.output(0, groups.size());
    }
  }
}
