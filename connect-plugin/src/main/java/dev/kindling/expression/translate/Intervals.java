package dev.kindling.expression.translate;

import static dev.kindling.expression.translate.Translator.apply;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Division;
import dev.kindling.kernels.function.Function;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.function.OnError;
import dev.kindling.kernels.function.Rounding;
import dev.kindling.kernels.shape.Term;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.DivideDTInterval;
import org.apache.spark.sql.catalyst.expressions.DivideYMInterval;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalDays;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalHours;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalMinutes;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalMonths;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalSeconds;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalYears;
import org.apache.spark.sql.catalyst.expressions.IntervalDivide;
import org.apache.spark.sql.catalyst.expressions.MultiplyDTInterval;
import org.apache.spark.sql.catalyst.expressions.MultiplyYMInterval;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** Year-month intervals, which are months, and day-time intervals, which are microseconds. */
final class Intervals {
  private static final int MONTHS_IN_YEAR = 12;

  private Intervals() {}

  static @Nullable Term translate(Expression expression, Translator in) {
    return switch (expression) {
      case MultiplyYMInterval _, MultiplyDTInterval _ -> scale(expression, OnError.RAISE, in);
      case DivideYMInterval _, DivideDTInterval _ -> scale(expression, OnError.RAISE, in);
      case TryEval e
          when e.child() instanceof MultiplyYMInterval || e.child() instanceof MultiplyDTInterval ->
          scale(e.child(), OnError.NULL, in);
      case ExtractANSIIntervalYears e ->
          apply(Division.QUOTIENT.wrapping(), in.term(e.child()), Term.of(MONTHS_IN_YEAR));
      case ExtractANSIIntervalMonths e ->
          apply(Division.REMAINDER.wrapping(), in.term(e.child()), Term.of(MONTHS_IN_YEAR));
      case ExtractANSIIntervalDays e -> count(in.term(e.child()), Zone.DAY);
      case ExtractANSIIntervalHours e -> count(rest(in.term(e.child()), Zone.DAY), Zone.HOUR);
      case ExtractANSIIntervalMinutes e -> count(rest(in.term(e.child()), Zone.HOUR), Zone.MINUTE);
      case ExtractANSIIntervalSeconds e -> rest(in.term(e.child()), Zone.MINUTE);
      default -> null;
    };
  }

  /** Null unless it is between intervals and integers. It raises even when ANSI mode is off. */
  static @Nullable Term cast(Term x, DataType from, DataType to, OnError mode) {
    OnError onError = mode == OnError.WRAP ? OnError.RAISE : mode;
    if (from instanceof IntegralType && to instanceof AnsiIntervalType) {
      Term count =
          to instanceof DayTimeIntervalType ? Casts.widen(x) : Casts.narrow(x, to, onError);
      return apply(Integers.MULTIPLY.on(onError), count, unit(to));
    }
    if (from instanceof AnsiIntervalType && to instanceof IntegralType) {
      return Casts.integer(apply(Division.QUOTIENT.wrapping(), x, unit(from)), to, onError);
    }
    if (from instanceof AnsiIntervalType && from.getClass() == to.getClass()) {
      Term cut = apply(Division.REMAINDER.wrapping(), x, unit(to));
      return apply(Integers.SUBTRACT.wrapping(), x, cut);
    }
    return null;
  }

  /** The length of an interval type's last field. */
  private static Term unit(DataType type) {
    return type instanceof YearMonthIntervalType months
        ? Term.of(months.endField() == YearMonthIntervalType.YEAR() ? MONTHS_IN_YEAR : 1)
        : Term.of(
            List.of(Zone.DAY, Zone.HOUR, Zone.MINUTE, Zone.SECOND)
                .get(((DayTimeIntervalType) type).endField()));
  }

  private static Term scale(Expression e, OnError onError, Translator in) {
    Expression by = e.children().last();
    if (!(by.dataType() instanceof IntegralType)) {
      throw new Unsupported("no kernel for scaling an interval by a fraction");
    }
    Term interval = in.term(e.children().head());
    Term factor = in.term(by);
    boolean divides = e instanceof IntervalDivide;
    Function function = (divides ? Rounding.HALF_UP : Integers.MULTIPLY).on(onError);
    if (!divides && interval.lane() == factor.lane()) {
      return apply(function, interval, factor);
    }
    Term wide = apply(function, Casts.widen(interval), Casts.widen(factor));
    return interval.lane() == Lane.INT ? apply(Integers.TO_INT.on(onError), wide) : wide;
  }

  private static Term rest(Term micros, long period) {
    return apply(Division.REMAINDER.wrapping(), micros, Term.of(period));
  }

  private static Term count(Term micros, long unit) {
    return apply(Integers.TO_INT.wrapping(), Zone.count(micros, unit));
  }
}
