package dev.kindling.operator.aggregate;

import dev.kindling.bridge.CatalystValues;
import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ValueAppender;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.jspecify.annotations.Nullable;

/**
 * Any function of Spark's with an object for a buffer, run by its own methods a row at a time.
 *
 * @param spark reads its arguments from a row of these types
 */
record SparkFunction<T>(TypedImperativeAggregate<T> spark, List<ColumnType> types)
    implements BufferAggregator.Definition<SparkBuffer<T>> {

  @Override
  public Supplier<SparkBuffer<T>> buffers(GroupStates states) {
    BufferSizes sizes = new BufferSizes();
    ValueAppender results = new ValueAppender(ColumnType.of(spark.dataType()));
    return () -> new SparkBuffer<>(states, spark, sizes, results);
  }

  @Override
  public Accumulator updating(
      List<ArgumentValues> arguments, GroupStates.Buffers<SparkBuffer<T>> buffers) {
    arguments.forEach(ArgumentValues::asVector);
    Vector[] columns = new Vector[types.size()];
    return rows -> {
      Arrays.setAll(columns, column -> HeldValues.plain(arguments.get(column).vector()));
      int[] list = rows.list();
      for (int i = 0; i < rows.count; i++) {
        @Nullable Object[] input = new Object[columns.length];
        long inputBytes = Long.BYTES;
        for (int column = 0; column < columns.length; column++) {
          input[column] = CatalystValues.get(columns[column], list[i], types.get(column));
          inputBytes += columns[column] instanceof BytesVector bytes ? bytes.lengths()[list[i]] : 0;
        }
        buffers.of(rows.groups[i]).take(input, inputBytes);
      }
    };
  }
}
