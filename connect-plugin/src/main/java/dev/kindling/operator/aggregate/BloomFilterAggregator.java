package dev.kindling.operator.aggregate;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.VectorBuilder;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.sketch.BloomFilter;

/**
 * The Bloom filter of integers that Spark builds for a join. It has no {@code GROUP BY}, so its one
 * filter never spills.
 */
record BloomFilterAggregator(
    RowFilter filter, int column, BloomFilterAggregate spark, boolean merges, boolean evaluates)
    implements Aggregator {
  @Override
  public Output start(Accumulators task) {
    ArgumentValues values =
        merges ? task.argument(column).asVector() : task.argument(column).asNumbers();
    BloomFilter bloom = spark.createAggregationBuffer();
    Accumulator accumulator =
        merges ? rows -> merge(values, rows, bloom) : rows -> put(values, rows, bloom);
    var _ = task.over(filter).accumulator(_ -> accumulator);
    return (_, _) -> {
      VectorBuilder bytes = new VectorBuilder(ValueType.BYTES);
      CatalystValues.append(
          bytes, evaluates ? spark.eval(bloom) : spark.serialize(bloom), DataTypes.BinaryType);
      return List.of(bytes.build());
    };
  }

  private static void put(ArgumentValues values, GroupedRows rows, BloomFilter bloom) {
    long[] numbers = values.longs();
    int[] list = rows.list();
    for (int i = 0; i < rows.count; i++) {
      bloom.putLong(numbers[list[i]]);
    }
  }

  private void merge(ArgumentValues values, GroupedRows rows, BloomFilter bloom) {
    for (int i = 0; i < rows.count; i++) {
      Object bytes = CatalystValues.get(values.vector(), rows.list()[i], DataTypes.BinaryType);
      spark.merge(bloom, spark.deserialize((byte[]) bytes));
    }
  }
}
