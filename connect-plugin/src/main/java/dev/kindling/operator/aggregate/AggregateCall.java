package dev.kindling.operator.aggregate;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAndAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitOrAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitXorAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Covariance;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxMinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.PearsonCorrelation;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrIntercept;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrSlope;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.execution.columnar.BOOLEAN;
import org.apache.spark.sql.execution.columnar.BYTE;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.FLOAT;
import org.apache.spark.sql.execution.columnar.INT;
import org.apache.spark.sql.execution.columnar.LONG;
import org.apache.spark.sql.execution.columnar.SHORT;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/**
 * One of Spark's aggregate functions in one step, as Kindling computes it.
 *
 * @param evaluated whether its aggregators give its value, and not its buffer
 */
record AggregateCall(List<Aggregator> aggregators, boolean evaluated) {
  /** Why a call stays in Spark, if it must. */
  static Optional<String> whyDeclined(AggregateExpression call, boolean grouped) {
    AggregateFunction function = call.aggregateFunction();
    String name = Catalyst.sqlName(function);
    return switch (function) {
      case Min _, Max _ -> whyUnordered(name, function.dataType());
      case MaxMinBy by ->
          whyUnordered(name, by.orderingExpr().dataType())
              .or(() -> whyLazy(name, call, by.valueExpr()));
      case First first -> whyLazy(name, call, first.child());
      case BloomFilterAggregate bloom ->
          !grouped && bloom.child().dataType() instanceof IntegralType
              ? Optional.empty()
              : Optional.of("no kernel for " + name);
      case ImperativeAggregate _ -> ImperativeCalls.whyDeclined(call, grouped);
      case Count _, Sum _, Average _, Last _, BitAggregate _ -> Optional.empty();
      case CentralMomentAgg _, Covariance _, PearsonCorrelation _, RegrSlope _, RegrIntercept _
          when Catalyst.owns(function) ->
          Optional.empty();
      default -> Optional.of("no kernel for " + name);
    };
  }

  /** Whether merging two buffers may differ from going on with one, or leans on their order. */
  static boolean dependsOnOrder(AggregateFunction function) {
    return switch (function) {
      case Count _, Min _, Max _, BitAggregate _ -> false;
      case Sum _, Average _ ->
          switch (function.aggBufferAttributes().head().dataType()) {
            case DecimalType _ -> mayOutgrowDecimal(function);
            case LongType _ ->
                !IntegerSumAccumulator.wraps(step(function))
                    && !isNarrow(function.children().head());
            default -> true;
          };
      default -> true;
    };
  }

  /** Whether it is a sum with fewer than the usual ten digits to spare. */
  static boolean mayOutgrowDecimal(AggregateFunction function) {
    return (function instanceof Sum || function instanceof Average)
        && function.children().head().dataType() instanceof DecimalType type
        && type.precision() + 10 > DecimalType.MAX_PRECISION();
  }

  /**
   * For a call that is not declined. Spark keeps its buffer in an {@link UnsafeRow}, or else as
   * objects.
   */
  static AggregateCall of(AggregateExpression call, Arguments arguments, boolean bufferIsRow) {
    int condition = arguments.condition(call);
    List<Integer> columns = arguments.of(call);
    boolean last = call.mode() instanceof Final$ || call.mode() instanceof Complete$;
    return new Translator(
            call.aggregateFunction(),
            condition,
            columns,
            Catalyst.onlyMerges(call),
            last,
            bufferIsRow)
        .translate();
  }

  private static Optional<String> whyUnordered(String name, DataType type) {
    return ValueTypes.ordersAsBytes(type)
        ? Optional.empty()
        : Optional.of("no kernel for " + name + " of " + type.sql());
  }

  /** For an argument that Spark evaluates only for some rows. */
  static Optional<String> whyLazy(String name, AggregateExpression call, Expression value) {
    return Catalyst.onlyMerges(call) || Arguments.cannotRaise(value)
        ? Optional.empty()
        : Optional.of(
            "the argument of "
                + name
                + " could raise an error in a row that Spark does not evaluate it for");
  }

  /**
   * It takes 2^32 values of 32 bits to overflow a bigint. Spark sums decimals of up to 8 digits as
   * bigints.
   */
  private static boolean isNarrow(Expression value) {
    return value instanceof UnscaledValue
        || (value.dataType() instanceof IntegralType
            && value.dataType().defaultSize() <= Integer.BYTES);
  }

  /** The addition in Spark's merge of two buffers has the sum's type and mode. */
  private static Add step(AggregateFunction sum) {
    return (Add)
        ((DeclarativeAggregate) sum).mergeExpressions().head().find(Add.class::isInstance).get();
  }

  private record Translator(
      AggregateFunction function,
      int condition,
      List<Integer> columns,
      boolean merges,
      boolean isLastStep,
      boolean bufferIsRow) {
    AggregateCall translate() {
      return switch (function) {
        case Count _ ->
            evaluated(
                merges
                    ? CountAggregator.merging(first())
                    : CountAggregator.of(skippingNulls(columns)));
        case Sum _, Average _ -> sum();
        case Min _, Max _ -> evaluated(extreme(function instanceof Max));
        case MaxMinBy by ->
            evaluated(
                new MinMaxByAggregator(
                    skippingNulls(List.of(columns.getLast())),
                    new MinMaxByAggregator.Operand(
                        columns.getLast(), ValueTypes.of(by.orderingExpr().dataType())),
                    new MinMaxByAggregator.Operand(first(), type()),
                    by instanceof MaxBy,
                    isLastStep));
        case First first -> evaluated(firstOrLast(first.ignoreNulls(), false));
        case Last last -> evaluated(firstOrLast(last.ignoreNulls(), true));
        case BitAndAgg _ -> evaluated(bitwise(BitwiseAccumulator.Operation.AND));
        case BitOrAgg _ -> evaluated(bitwise(BitwiseAccumulator.Operation.OR));
        case BitXorAgg _ -> evaluated(bitwise(BitwiseAccumulator.Operation.XOR));
        case BloomFilterAggregate bloom -> evaluated(bloom(bloom));
        case ImperativeAggregate imperative ->
            evaluated(
                ImperativeCalls.aggregator(imperative, condition, columns, merges, isLastStep));
        case RegrSlope _, RegrIntercept _ -> new AggregateCall(regression(), false);
        default ->
            new AggregateCall(
                List.of(
                    moments(
                        columns,
                        !(function instanceof CentralMomentAgg),
                        function.aggBufferAttributes().size())),
                false);
      };
    }

    private AggregateCall evaluated(Aggregator aggregator) {
      return new AggregateCall(List.of(aggregator), isLastStep);
    }

    private int first() {
      return columns.getFirst();
    }

    private ValueType type() {
      return ValueTypes.of(function.dataType());
    }

    private RowFilter skippingNulls(List<Integer> required) {
      return new RowFilter(condition, required);
    }

    private AggregateCall sum() {
      DataType type = function.aggBufferAttributes().head().dataType();
      Accumulator.Factory<SumAccumulator> sum =
          switch (type) {
            case DecimalType decimal -> new DecimalSumAccumulator.Of(first(), decimal, bufferIsRow);
            case DoubleType _ ->
                new DoubleSumAccumulator.Of(
                    first(),
                    !merges && function.children().head().dataType() instanceof IntegralType);
            default -> new IntegerSumAccumulator.Of(first(), step(function));
          };
      SumAggregator.Layout layout =
          function instanceof Average
              ? SumAggregator.Layout.SUM_AND_COUNT
              : function.aggBufferAttributes().size() == 1
                  ? SumAggregator.Layout.SUM_OR_NULL
                  : SumAggregator.Layout.SUM_AND_IS_EMPTY;
      boolean isOwnValue = layout == SumAggregator.Layout.SUM_OR_NULL;
      SumEvaluation evaluation = isLastStep && !isOwnValue ? evaluation(type) : null;
      int merged = merges && !isOwnValue ? columns.getLast() : SumAggregator.NONE;
      return new AggregateCall(
          List.of(
              new SumAggregator(skippingNulls(List.of(first())), sum, layout, merged, evaluation)),
          isLastStep && (isOwnValue || evaluation != null));
    }

    /** Null for an average of intervals, which is left to Spark's expression. */
    private @Nullable SumEvaluation evaluation(DataType sumType) {
      if (sumType instanceof DecimalType decimal) {
        List<Attribute> buffer = List.copyOf(Scala.list(function.aggBufferAttributes()));
        Expression spark =
            BindReferences.bindReference(
                ((DeclarativeAggregate) function).evaluateExpression(),
                package$.MODULE$.AttributeSeq(Scala.seq(buffer)),
                false);
        return function instanceof Sum
            ? new SumEvaluation.DecimalSum(spark)
            : new SumEvaluation.DecimalAverage(
                spark, ((DecimalType) function.dataType()).scale() - decimal.scale());
      }
      if (function instanceof Sum) {
        return new SumEvaluation.TrySum();
      }
      return sumType instanceof DoubleType ? new SumEvaluation.DoubleAverage() : null;
    }

    private Aggregator extreme(boolean greatest) {
      RowFilter filter = skippingNulls(columns);
      return switch (type()) {
        case BOOLEAN, BYTE, SHORT, INT, LONG ->
            new ValueAggregator(filter, new MinMaxAccumulator.Of(first(), type(), greatest));
        case FLOAT, DOUBLE ->
            new ValueAggregator(filter, new DoubleMinMaxAccumulator.Of(first(), type(), greatest));
        case INT128, BYTES ->
            new MinMaxByAggregator(
                filter,
                new MinMaxByAggregator.Operand(first(), type()),
                null,
                greatest,
                isLastStep);
      };
    }

    /** A buffer's second field says whether it has had a row. */
    private Aggregator firstOrLast(boolean ignoresNulls, boolean last) {
      RowFilter filter =
          merges
              ? new RowFilter(columns.getLast(), List.of())
              : skippingNulls(ignoresNulls ? columns : List.of());
      return new FirstLastAggregator(filter, first(), type(), last, isLastStep);
    }

    private Aggregator bitwise(BitwiseAccumulator.Operation operation) {
      return new ValueAggregator(
          skippingNulls(columns), new BitwiseAccumulator.Of(first(), type(), operation));
    }

    /** Tasks get the function without its argument, which may hold a subquery's plan. */
    private Aggregator bloom(BloomFilterAggregate bloom) {
      BloomFilterAggregate bare =
          new BloomFilterAggregate(
              new Literal(0L, DataTypes.LongType),
              bloom.estimatedNumItemsExpression(),
              bloom.numBitsExpression());
      return new BloomFilterAggregator(skippingNulls(columns), first(), bare, merges, isLastStep);
    }

    /**
     * The buffer is a covariance's of x and y, and then a variance's of x. The arguments are y and
     * x.
     */
    private List<Aggregator> regression() {
      return List.of(
          moments(merges ? columns.subList(0, 4) : columns.reversed(), true, 4),
          moments(merges ? columns.subList(4, 7) : List.of(columns.getLast()), false, 3));
    }

    private Aggregator moments(List<Integer> inputs, boolean ofPairs, int fields) {
      return new MomentsAggregator(
          merges ? RowFilter.ALL : skippingNulls(columns),
          List.copyOf(inputs),
          ofPairs,
          fields,
          merges);
    }
  }
}
