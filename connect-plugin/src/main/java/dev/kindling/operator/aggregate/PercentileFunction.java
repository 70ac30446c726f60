package dev.kindling.operator.aggregate;

import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;

/**
 * {@code percentile_approx}.
 *
 * @param floating whether its argument is a float or a double, and not held as a whole number
 */
record PercentileFunction(ApproximatePercentile spark, boolean floating)
    implements BufferAggregator.Definition<QuantileSummary> {

  @Override
  public Supplier<QuantileSummary> buffers(GroupStates states) {
    QuantileSummary.Shared shared = new QuantileSummary.Shared(spark);
    return () -> new QuantileSummary(states, shared);
  }

  @Override
  public Accumulator updating(
      List<ArgumentValues> arguments, GroupStates.Buffers<QuantileSummary> buffers) {
    ArgumentValues argument = arguments.getFirst().asNumbers();
    if (floating) {
      return rows -> {
        double[] values = argument.doubles();
        int[] list = rows.list();
        for (int i = 0; i < rows.count; i++) {
          buffers.of(rows.groups[i]).add(values[list[i]]);
        }
      };
    }
    return rows -> {
      long[] values = argument.longs();
      int[] list = rows.list();
      for (int i = 0; i < rows.count; i++) {
        buffers.of(rows.groups[i]).add((double) values[list[i]]);
      }
    };
  }
}
