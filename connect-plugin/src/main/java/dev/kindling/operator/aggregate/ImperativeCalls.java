package dev.kindling.operator.aggregate;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.V2Aggregator;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.util.SizeEstimator;
import scala.Option;

/**
 * Plans the functions that Spark defines by methods and not by expressions: collections,
 * percentiles and sketches.
 */
final class ImperativeCalls {
  /** Each word of registers is a column. A relative deviation of 0.01 takes 1,639. */
  private static final int MAX_SKETCH_WORDS = 2048;

  /** One batch may start 1,024 groups before memory is asked for. */
  private static final long MAX_EMPTY_BUFFER = 16 << 10;

  private ImperativeCalls() {}

  static Optional<String> whyDeclined(AggregateExpression call, boolean grouped) {
    AggregateFunction function = call.aggregateFunction();
    String name = Catalyst.sqlName(function);
    if (function instanceof HyperLogLogPlusPlus sketch) {
      return sketch.hllppHelper().numWords() <= MAX_SKETCH_WORDS
          ? Optional.empty()
          : Optional.of("no kernel for " + name + " with a relative deviation below 0.01");
    }
    if (!(function instanceof TypedImperativeAggregate<?> typed)
        || !Catalyst.owns(function)
        || function instanceof V2Aggregator) {
      return Optional.of("no kernel for " + name);
    }
    Optional<String> lazy =
        inputs(typed).stream()
            .skip(1)
            .flatMap(later -> AggregateCall.whyLazy(name, call, later).stream())
            .findFirst();
    return lazy.or(() -> whyTooLarge(name, typed, grouped));
  }

  /**
   * Spark makes the percentile of decimals from a double, and rounds it to its type only when it
   * writes the row. An expression over it sees other digits.
   */
  static boolean givesUnroundedDecimal(AggregateFunction function) {
    return function instanceof ApproximatePercentile percentile
        && percentile.child().dataType() instanceof DecimalType;
  }

  /** What a function reads from each row. */
  static List<Expression> arguments(ImperativeAggregate function) {
    return switch (function) {
      case ApproximatePercentile percentile when givesUnroundedDecimal(percentile) ->
          List.of(new Cast(percentile.child(), DataTypes.DoubleType, Option.empty()));
      case ApproximatePercentile _, HyperLogLogPlusPlus _ -> List.of(function.children().head());
      default -> hasKernel(function) ? List.of(function.children().head()) : inputs(function);
    };
  }

  /** For a call that is not declined, over the columns of {@link #arguments} or of its buffer. */
  static Aggregator aggregator(
      ImperativeAggregate function,
      int condition,
      List<Integer> columns,
      boolean merges,
      boolean evaluates) {
    RowFilter filter =
        new RowFilter(condition, !merges && skipsNulls(function) ? columns : List.of());
    if (function instanceof HyperLogLogPlusPlus sketch) {
      ColumnType type = ColumnType.of(sketch.child().dataType());
      return new HyperLogLogAggregator(
          filter, columns, type, sketch.hllppHelper(), merges, evaluates);
    }
    ValueType result = evaluates ? ValueTypes.of(function.dataType()) : null;
    return new BufferAggregator<>(filter, definition(function), columns, merges, result);
  }

  private static BufferAggregator.Definition<?> definition(ImperativeAggregate function) {
    if (function instanceof ApproximatePercentile percentile) {
      return new PercentileFunction(
          (ApproximatePercentile) bound(percentile),
          percentile.child().dataType() instanceof FractionalType);
    }
    if (hasKernel(function)) {
      return new CollectFunction(
          ColumnType.of(function.children().head().dataType()), function instanceof CollectSet);
    }
    return new SparkFunction<>(
        (TypedImperativeAggregate<?>) bound(function),
        ColumnType.of(ValueTypes.dataTypes(inputs(function))));
  }

  /** A set of binary values has a buffer of another type. Nested floats need normalising. */
  static boolean hasKernel(ImperativeAggregate function) {
    return switch (function) {
      case CollectList _, ApproximatePercentile _, HyperLogLogPlusPlus _ -> true;
      case CollectSet set -> {
        DataType type = set.child().dataType();
        yield ValueTypes.comparesAsBytes(type)
            && !(type instanceof BinaryType
                || type instanceof CalendarIntervalType
                || type instanceof UserDefinedType);
      }
      default -> false;
    };
  }

  private static boolean skipsNulls(ImperativeAggregate function) {
    return switch (function) {
      case CollectList list -> list.ignoreNulls();
      case CollectSet set -> set.ignoreNulls();
      default -> hasKernel(function);
    };
  }

  private static Optional<String> whyTooLarge(
      String name, TypedImperativeAggregate<?> function, boolean grouped) {
    if (!grouped || hasKernel(function)) {
      return Optional.empty();
    }
    try {
      return SizeEstimator.estimate(function.createAggregationBuffer()) <= MAX_EMPTY_BUFFER
          ? Optional.empty()
          : Optional.of(name + " keeps more than 16 KB for each group, however small");
    } catch (Exception e) {
      // Spark raises it only if there is a row.
      return Optional.of("a parameter of " + name + " is not valid");
    }
  }

  /** The distinct arguments and keys of {@code WITHIN GROUP} that are not constants. */
  private static List<Expression> inputs(ImperativeAggregate function) {
    List<Expression> inputs = new ArrayList<>();
    for (Expression child : Scala.list(function.children())) {
      Expression value = child instanceof SortOrder order ? order.child() : child;
      if (!value.foldable() && inputs.stream().noneMatch(value::semanticEquals)) {
        inputs.add(value);
      }
    }
    return inputs;
  }

  /** The function over a row of its {@link #inputs}. It holds no subquery's plan. */
  private static Expression bound(ImperativeAggregate function) {
    List<Expression> inputs = inputs(function);
    return function.mapChildren(
        child ->
            child instanceof SortOrder order
                ? new SortOrder(
                    reference(order.child(), inputs),
                    order.direction(),
                    order.nullOrdering(),
                    Scala.seq(List.of()))
                : reference(child, inputs));
  }

  private static Expression reference(Expression value, List<Expression> inputs) {
    for (int ordinal = 0; ordinal < inputs.size(); ordinal++) {
      if (inputs.get(ordinal).semanticEquals(value)) {
        return new BoundReference(ordinal, value.dataType(), value.nullable());
      }
    }
    return value;
  }
}
