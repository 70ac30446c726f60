package dev.kindling.operator.window;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.operator.sort.Operands;
import dev.kindling.operator.window.MomentsCall.Statistic;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Lag;
import org.apache.spark.sql.catalyst.expressions.Lead;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.PercentRank;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAndAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitOrAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitXorAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Corr;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.CovPopulation;
import org.apache.spark.sql.catalyst.expressions.aggregate.CovSample;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Kurtosis;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.MinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Skewness;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevPop;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevSamp;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.expressions.aggregate.VariancePop;
import org.apache.spark.sql.catalyst.expressions.aggregate.VarianceSamp;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** Turns Catalyst's window expressions into {@link WindowCall}s over columns. */
final class CallTranslator {
  private final Operands operands;
  private final FrameTranslator frames;
  private final SQLConf conf;

  CallTranslator(Operands operands, FrameTranslator frames, SQLConf conf) {
    this.operands = operands;
    this.frames = frames;
    this.conf = conf;
  }

  WindowCall translate(WindowExpression call) throws UnsupportedWindowException {
    var frame = (SpecifiedWindowFrame) call.windowSpec().frameSpecification();
    return switch (call.windowFunction()) {
      case RowNumber _ -> new RankCall(RankCall.Kind.ROW_NUMBER, 0);
      case NTile ntile ->
          new RankCall(RankCall.Kind.NTILE, FrameTranslator.rowOffset(ntile.buckets()));
      case Rank _ -> byPeers(RankCall.Kind.RANK);
      case DenseRank _ -> byPeers(RankCall.Kind.DENSE_RANK);
      case PercentRank _ -> byPeers(RankCall.Kind.PERCENT_RANK);
      case CumeDist _ -> byPeers(RankCall.Kind.CUME_DIST);
      case Lead lead -> lead(lead.input(), lead.offset(), lead.third(), lead.ignoreNulls());
      case Lag lag -> lead(lag.input(), lag.offset(), lag.third(), lag.ignoreNulls());
      case NthValue nth ->
          nth(
              nth.input(),
              QualifyingRows.NO_CONDITION,
              nth.ignoreNulls(),
              frame,
              FrameTranslator.rowOffset(nth.offset()));
      case AggregateExpression aggregate when !aggregate.isDistinct() ->
          aggregate(aggregate, frame);
      case Expression other -> throw unsupported(other);
    };
  }

  private WindowCall byPeers(RankCall.Kind kind) throws UnsupportedWindowException {
    frames.useOrder();
    return new RankCall(kind, 0);
  }

  private WindowCall lead(
      Expression value, Expression offset, Expression fallback, boolean ignoreNulls)
      throws UnsupportedWindowException {
    boolean isNull =
        fallback.dataType() instanceof NullType
            ? fallback instanceof Literal || fallback instanceof Attribute
            : fallback instanceof Literal literal && literal.value() == null;
    if (!isNull && ValueTypes.of(fallback.dataType()) != ValueTypes.of(value.dataType())) {
      throw new UnsupportedWindowException(
          "a default of type " + fallback.dataType().sql() + " is not supported");
    }
    return new LeadCall(
        operands.columnOf(value),
        filter(QualifyingRows.NO_CONDITION, ignoreNulls ? List.of(value) : List.of()),
        FrameTranslator.rowOffset(offset),
        isNull ? LeadCall.NO_DEFAULT : operands.columnOf(fallback));
  }

  private WindowCall nth(
      Expression value,
      int condition,
      boolean ignoreNulls,
      SpecifiedWindowFrame frame,
      int position)
      throws UnsupportedWindowException {
    QualifyingRows filter = filter(condition, ignoreNulls ? List.of(value) : List.of());
    return new NthValueCall(operands.columnOf(value), filter, frames.translate(frame), position);
  }

  private WindowCall aggregate(AggregateExpression call, SpecifiedWindowFrame frame)
      throws UnsupportedWindowException {
    int condition =
        call.filter().isDefined()
            ? operands.columnOf(call.filter().get())
            : QualifyingRows.NO_CONDITION;
    return switch (call.aggregateFunction()) {
      case Count count ->
          new CountCall(filter(condition, Scala.list(count.children())), frames.translate(frame));
      case First first -> nth(first.child(), condition, first.ignoreNulls(), frame, 1);
      case Last last -> nth(last.child(), condition, last.ignoreNulls(), frame, NthValueCall.LAST);
      case Min min -> minMax(min, true, condition, frame);
      case Max max -> minMax(max, false, condition, frame);
      case MinBy min -> minMax(min, true, condition, frame);
      case MaxBy max -> minMax(max, false, condition, frame);
      case BitAndAgg and -> bitwise(BitwiseCall.Kind.AND, and.child(), condition, frame);
      case BitOrAgg or -> bitwise(BitwiseCall.Kind.OR, or.child(), condition, frame);
      case BitXorAgg xor -> bitwise(BitwiseCall.Kind.XOR, xor.child(), condition, frame);
      case Sum sum when sum.dataType() instanceof DoubleType ->
          floatingSum(sum.child(), false, condition, frame);
      case Average avg when avg.dataType() instanceof DoubleType ->
          floatingSum(avg.child(), true, condition, frame);
      case Sum sum -> exactSum(sum.child(), sum.dataType(), sumLimit(sum), null, condition, frame);
      case Average avg ->
          exactSum(
              avg.child(),
              avg.dataType(),
              limit(avg.sumDataType()),
              division(avg),
              condition,
              frame);
      case AggregateFunction other -> moments(other, condition, frame);
    };
  }

  private WindowCall moments(Expression function, int condition, SpecifiedWindowFrame frame)
      throws UnsupportedWindowException {
    record Kind(Statistic statistic, boolean nullIfUndefined) {}
    Kind kind =
        switch (function) {
          case VariancePop _ -> new Kind(Statistic.VAR_POP, true);
          case VarianceSamp it -> new Kind(Statistic.VAR_SAMP, it.nullOnDivideByZero());
          case StddevPop _ -> new Kind(Statistic.STDDEV_POP, true);
          case StddevSamp it -> new Kind(Statistic.STDDEV_SAMP, it.nullOnDivideByZero());
          case Skewness it -> new Kind(Statistic.SKEWNESS, it.nullOnDivideByZero());
          case Kurtosis it -> new Kind(Statistic.KURTOSIS, it.nullOnDivideByZero());
          case CovPopulation _ -> new Kind(Statistic.COVAR_POP, true);
          case CovSample it -> new Kind(Statistic.COVAR_SAMP, it.nullOnDivideByZero());
          case Corr it -> new Kind(Statistic.CORR, it.nullOnDivideByZero());
          default -> throw unsupported(function);
        };
    List<Expression> arguments = Scala.list(function.children());
    return new MomentsCall(
        kind.statistic(),
        arguments.stream().map(operands::columnOf).toList(),
        filter(condition, arguments),
        addedInOrder(frame),
        kind.nullIfUndefined());
  }

  private WindowCall bitwise(
      BitwiseCall.Kind kind, Expression value, int condition, SpecifiedWindowFrame frame)
      throws UnsupportedWindowException {
    return new BitwiseCall(
        kind, operands.columnOf(value), filter(condition, List.of(value)), frames.translate(frame));
  }

  /** The function orders by its last argument, and returns its first. */
  private WindowCall minMax(
      Expression function, boolean least, int condition, SpecifiedWindowFrame frame)
      throws UnsupportedWindowException {
    List<Expression> arguments = Scala.list(function.children());
    Expression value = arguments.getLast();
    if (!ValueTypes.ordersAsBytes(value.dataType())) {
      throw new UnsupportedWindowException(
          function.prettyName()
              + " of type "
              + value.dataType().sql()
              + " is not supported over a window");
    }
    return new MinMaxCall(
        new SortField(operands.columnOf(value), least, false),
        operands.columnOf(arguments.getFirst()),
        arguments.size() > 1,
        filter(condition, List.of(value)),
        frames.translate(frame));
  }

  private WindowCall floatingSum(
      Expression value, boolean average, int condition, SpecifiedWindowFrame frame)
      throws UnsupportedWindowException {
    return new FloatingSumCall(
        operands.columnOf(value), filter(condition, List.of(value)), addedInOrder(frame), average);
  }

  private FrameSpec addedInOrder(SpecifiedWindowFrame frame) throws UnsupportedWindowException {
    FrameSpec rows = frames.translate(frame);
    if (conf.windowSegmentTreeEnabled()
        && !(rows.lower() instanceof FrameSpec.Unbounded
            || rows.upper() instanceof FrameSpec.Unbounded)) {
      throw new UnsupportedWindowException(
          "with spark.sql.window.segmentTree.enabled, Spark adds a sliding frame's doubles in"
              + " another order");
    }
    return rows;
  }

  private WindowCall exactSum(
      Expression value,
      DataType result,
      double limit,
      ExactSumCall.@Nullable Division division,
      int condition,
      SpecifiedWindowFrame frame)
      throws UnsupportedWindowException {
    return new ExactSumCall(
        operands.columnOf(value),
        filter(condition, List.of(value)),
        frames.translate(frame),
        ValueTypes.of(result),
        limit,
        division);
  }

  private static double sumLimit(Sum sum) {
    boolean wraps =
        sum.dataType() instanceof LongType
            && sum.evalContext().evalMode().equals(EvalMode.LEGACY());
    return wraps ? Double.POSITIVE_INFINITY : limit(sum.dataType());
  }

  /** The least magnitude that an unscaled value of this type may not have. */
  private static double limit(DataType type) {
    return switch (type) {
      case DecimalType decimal -> Math.pow(10, decimal.precision());
      case YearMonthIntervalType _ -> 0x1p31;
      default -> 0x1p63;
    };
  }

  private static ExactSumCall.Division division(Average average) {
    if (average.child().dataType() instanceof DecimalType value
        && average.dataType() instanceof DecimalType result) {
      int digits = result.scale() - value.scale();
      int room = result.precision() - digits;
      return new ExactSumCall.Division(
          digits, room >= value.precision() ? Double.POSITIVE_INFINITY : Math.pow(10, room));
    }
    return new ExactSumCall.Division(0, Double.POSITIVE_INFINITY);
  }

  private QualifyingRows filter(int condition, List<Expression> notNull) {
    return new QualifyingRows(
        condition, notNull.stream().filter(Expression::nullable).map(operands::columnOf).toList());
  }

  private static UnsupportedWindowException unsupported(Expression function) {
    return new UnsupportedWindowException(
        function.prettyName() + " is not supported over a window");
  }
}
