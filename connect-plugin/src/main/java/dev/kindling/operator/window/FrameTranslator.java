package dev.kindling.operator.window;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.Int128;
import dev.kindling.operator.sort.Operands;
import dev.kindling.spark.Scala;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalDays;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.TimestampAddInterval;
import org.apache.spark.sql.catalyst.expressions.TimestampAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import scala.Option;
import scala.collection.immutable.Seq;

/** Turns a window's keys and frames into columns and {@link FrameSpec}s. */
final class FrameTranslator {
  private final List<SortOrder> order;
  private final Operands operands;
  private final SQLConf conf;
  private final Map<SpecifiedWindowFrame, FrameSpec> frames = new HashMap<>();
  private List<SortField> usedOrder = List.of();

  FrameTranslator(List<SortOrder> order, Operands operands, SQLConf conf) {
    this.order = order;
    this.operands = operands;
    this.conf = conf;
  }

  /** Spark's optimiser has normalised the floats in these keys. */
  static List<SortField> partitionKey(Seq<Expression> key, Operands operands)
      throws UnsupportedWindowException {
    for (Expression part : Scala.list(key)) {
      if (!ValueTypes.comparesAsBytes(part.dataType())) {
        throw new UnsupportedWindowException(
            "partitioning by a value of type " + part.dataType().sql() + " is not supported");
      }
    }
    return operands.keyOf(Scala.list(key));
  }

  /** Makes the order's keys available, for a function or a frame that compares rows. */
  void useOrder() throws UnsupportedWindowException {
    Optional<String> reason = Operands.whyUnordered(order);
    if (reason.isPresent()) {
      throw new UnsupportedWindowException(reason.get());
    }
    usedOrder = operands.fieldsOf(order);
  }

  /** The order's keys, or none if nothing compares rows. */
  List<SortField> usedOrder() {
    return usedOrder;
  }

  /** Equal frames give one object, by which a task knows to find their rows once. */
  FrameSpec translate(SpecifiedWindowFrame frame) throws UnsupportedWindowException {
    FrameSpec translated = frames.get(frame);
    if (translated == null) {
      boolean rows = frame.frameType() instanceof RowFrame$;
      translated = new FrameSpec(bound(frame.lower(), rows), bound(frame.upper(), rows));
      frames.put(frame, translated);
    }
    return translated;
  }

  /** The lowest int is left out, for which Spark's own arithmetic on row numbers wraps around. */
  static int rowOffset(Expression offset) throws UnsupportedWindowException {
    if (offset instanceof Literal literal
        && literal.value() instanceof Integer rows
        && rows != Integer.MIN_VALUE) {
      return rows;
    }
    throw unsupported(offset);
  }

  private FrameSpec.Bound bound(Expression bound, boolean rows) throws UnsupportedWindowException {
    if (bound instanceof UnboundedPreceding$ || bound instanceof UnboundedFollowing$) {
      return new FrameSpec.Unbounded();
    }
    if (rows) {
      return new FrameSpec.RowOffset(bound instanceof CurrentRow$ ? 0 : rowOffset(bound));
    }
    useOrder();
    if (bound instanceof CurrentRow$) {
      return new FrameSpec.Peers();
    }
    if (order.size() != 1) {
      throw unsupported(bound);
    }
    SortOrder key = order.getFirst();
    if (key.dataType() instanceof DecimalType type) {
      if (!(bound instanceof Literal literal && literal.value() instanceof Decimal value)
          || value.scale() != type.scale()) {
        throw unsupported(bound);
      }
      BigInteger unscaled = value.toJavaBigDecimal().unscaledValue();
      BigInteger offset = key.isAscending() ? unscaled : unscaled.negate();
      return new FrameSpec.DecimalOffset(Int128.high(offset), offset.longValue());
    }
    Expression offset = key.isAscending() ? bound : new UnaryMinus(bound, conf.ansiEnabled());
    return new FrameSpec.KeyLimit(operands.columnOf(plus(key.child(), offset)));
  }

  /** The expression that Spark's evaluator builds for a bound. */
  private Expression plus(Expression key, Expression offset) throws UnsupportedWindowException {
    DataType type = key.dataType();
    DataType step = offset.dataType();
    if (type instanceof DateType) {
      return switch (step) {
        case IntegerType _ -> new DateAdd(key, offset);
        case YearMonthIntervalType _ -> new DateAddYMInterval(key, offset);
        case DayTimeIntervalType _ -> new DateAdd(key, new ExtractANSIIntervalDays(offset));
        default -> throw unsupported(offset);
      };
    }
    if (type instanceof TimestampType || type instanceof TimestampNTZType) {
      Option<String> zone = Option.apply(conf.sessionLocalTimeZone());
      return step instanceof YearMonthIntervalType
          ? new TimestampAddYMInterval(key, offset, zone)
          : new TimestampAddInterval(key, offset, zone);
    }
    if (!type.equals(step)) {
      throw unsupported(offset);
    }
    return new Add(key, offset);
  }

  private static UnsupportedWindowException unsupported(Expression offset) {
    return new UnsupportedWindowException(
        "the window offset " + offset.sql() + " is not supported");
  }
}
