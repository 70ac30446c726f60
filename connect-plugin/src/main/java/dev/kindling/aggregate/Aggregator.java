package dev.kindling.aggregate;

import dev.kindling.columns.Lanes;
import dev.kindling.kernels.function.OnError;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.jspecify.annotations.Nullable;

/**
 * All that a task needs to know of an aggregate function.
 *
 * @param fold null for {@code count}
 * @param argument the kernel's output that it reads, or {@link #NO_ARGUMENT}
 */
public record Aggregator(Layout layout, @Nullable Fold fold, int argument) implements Serializable {
  /** For a function that only counts rows. */
  public static final int NO_ARGUMENT = -1;

  /** The fields of Spark's buffer. */
  public enum Layout {
    COUNT,
    VALUE_OR_NULL,
    VALUE_AND_IS_EMPTY,
    VALUE_AND_COUNT
  }

  /** How the values combine. Equal folds of one argument are computed once. */
  public sealed interface Fold extends Serializable {
    DataType type();
  }

  record Best(DataType type, boolean greatest) implements Fold {}

  /** A sum of integers or intervals, by Spark's own step. */
  record Integers(DataType type, Add add) implements Fold {}

  record Doubles(DataType type) implements Fold {}

  /** Spark's sum turns null when it outgrows its type, whenever it is written to a row. */
  record Decimals(DecimalType type, boolean writtenEachStep) implements Fold {}

  /**
   * Whether the function is one that {@link #of} takes. Each evaluates its first argument always.
   */
  public static boolean supports(AggregateFunction function) {
    return function instanceof Count
        || ((function instanceof Min
                || function instanceof Max
                || function instanceof Sum
                || function instanceof Average)
            && Lanes.of(function.children().head().dataType()) != null);
  }

  /** For a supported function. Spark keeps its buffer in a row, or else in local variables. */
  public static Aggregator of(AggregateFunction function, int argument, boolean bufferIsRow) {
    return switch (function) {
      case Count _ -> new Aggregator(Layout.COUNT, null, argument);
      case Min _, Max _ ->
          new Aggregator(
              Layout.VALUE_OR_NULL,
              new Best(function.dataType(), function instanceof Max),
              argument);
      case Sum sum when sum.aggBufferAttributes().size() == 1 ->
          new Aggregator(Layout.VALUE_OR_NULL, total(sum, bufferIsRow), argument);
      case Sum sum -> new Aggregator(Layout.VALUE_AND_IS_EMPTY, total(sum, bufferIsRow), argument);
      case Average average ->
          new Aggregator(Layout.VALUE_AND_COUNT, total(average, bufferIsRow), argument);
      default -> throw new IllegalArgumentException("no aggregator for " + function.prettyName());
    };
  }

  /** Whether merging two partial buffers may differ from going on with one. */
  boolean dependsOnOrder() {
    return switch (fold) {
      case null -> false;
      case Best _ -> false;
      case Doubles _ -> true;
      case Integers integers -> IntegerTotal.onError(integers.add()) != OnError.WRAP;
      case Decimals decimals -> decimals.type().precision() == DecimalType.MAX_PRECISION();
    };
  }

  private static Fold total(DeclarativeAggregate function, boolean bufferIsRow) {
    return switch (function.aggBufferAttributes().head().dataType()) {
      case DecimalType type -> new Decimals(type, bufferIsRow);
      case DoubleType type -> new Doubles(type);
      // The addition in Spark's merge of two buffers has the sum's type and mode.
      case DataType type ->
          new Integers(
              type, (Add) function.mergeExpressions().head().find(Add.class::isInstance).get());
    };
  }
}
