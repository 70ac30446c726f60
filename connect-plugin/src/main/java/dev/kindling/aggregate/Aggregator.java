package dev.kindling.aggregate;

import static dev.kindling.aggregate.Tally.Layout.COUNT;
import static dev.kindling.aggregate.Tally.Layout.SUM_AND_COUNT;
import static dev.kindling.aggregate.Tally.Layout.SUM_AND_IS_EMPTY;
import static dev.kindling.aggregate.Tally.Layout.SUM_OR_NULL;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;

/** An aggregate function without its argument: all that a task needs to know of it. */
public sealed interface Aggregator extends Serializable {
  /**
   * Whether the function is one that {@link #of} takes. Each evaluates its first argument always.
   */
  static boolean supports(AggregateFunction function) {
    return function instanceof Count
        || function instanceof Min
        || function instanceof Max
        || function instanceof Sum
        || function instanceof Average;
  }

  /** The aggregator for a supported function whose argument has a lane. */
  static Aggregator of(AggregateFunction function) {
    return switch (function) {
      case Count _ -> new Counting();
      case Min min -> new Comparing(min.dataType(), false);
      case Max max -> new Comparing(max.dataType(), true);
      case Sum sum ->
          new Summing(
              sum.aggBufferAttributes().size() == 1 ? SUM_OR_NULL : SUM_AND_IS_EMPTY, step(sum));
      case Average average -> new Summing(SUM_AND_COUNT, step(average));
      default -> throw new IllegalArgumentException("no aggregator for " + function.prettyName());
    };
  }

  /** A task's accumulators. They share their scratch arrays. */
  static List<Accumulator> start(List<Aggregator> aggregators) {
    Dense dense = new Dense();
    return aggregators.stream().map(aggregator -> start(aggregator, dense)).toList();
  }

  private static Accumulator start(Aggregator aggregator, Dense dense) {
    return switch (aggregator) {
      case Counting _ -> new Tally(COUNT, null);
      case Comparing(DataType type, boolean greatest) -> new Extreme(type, greatest, dense);
      case Summing(Tally.Layout layout, Add add) when add.dataType() instanceof DoubleType ->
          new Tally(layout, new DoubleTotal(dense));
      case Summing(Tally.Layout layout, Add add) -> new Tally(layout, new IntegerTotal(add, dense));
    };
  }

  /** The addition in Spark's own merge of two buffers: it has the sum's type and mode. */
  private static Add step(DeclarativeAggregate function) {
    return (Add) function.mergeExpressions().head().find(Add.class::isInstance).get();
  }

  record Counting() implements Aggregator {}

  record Comparing(DataType type, boolean greatest) implements Aggregator {}

  record Summing(Tally.Layout layout, Add add) implements Aggregator {}
}
