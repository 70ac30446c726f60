package dev.kindling.translate;

import static dev.kindling.translate.Translator.apply;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Conditionals;
import dev.kindling.kernels.function.Division;
import dev.kindling.kernels.function.Doubles;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.function.OnError;
import dev.kindling.kernels.shape.Term;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalMonths;
import org.apache.spark.sql.catalyst.expressions.ExtractANSIIntervalYears;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;
import scala.Enumeration;

/** Casts among booleans, integers, dates and year-month intervals, and from those to double. */
public final class Casts {
  private static final Term MONTHS_IN_YEAR = Term.of(12);

  private Casts() {}

  /** What an overflow gives in one of Catalyst's evaluation modes. */
  public static OnError onError(Enumeration.Value mode) {
    if (mode.equals(EvalMode.ANSI())) {
      return OnError.RAISE;
    }
    return mode.equals(EvalMode.TRY()) ? OnError.NULL : OnError.WRAP;
  }

  static @Nullable Term translate(Expression expression, Translator in) {
    return switch (expression) {
      case Cast e -> cast(in.term(e.child()), e.child().dataType(), e.dataType(), e.evalMode());
      case ExtractANSIIntervalYears e -> years(in.term(e.child()));
      case ExtractANSIIntervalMonths e ->
          apply(Division.REMAINDER.wrapping(), in.term(e.child()), MONTHS_IN_YEAR);
      default -> null;
    };
  }

  /** A boolean or an integer as a long. */
  static Term widen(Term x) {
    return switch (x.lane()) {
      case LONG -> x;
      case BOOL -> widen(apply(Integers.FROM_BOOLEAN, x));
      case INT, DOUBLE ->
          x instanceof Term.Literal(Lane _, long value)
              ? Term.of(value)
              : apply(Integers.TO_LONG, x);
    };
  }

  /** An integer as one of at most 32 bits. */
  static Term narrow(Term x, DataType to, OnError onError) {
    Term asInt = x.lane() == Lane.LONG ? apply(Integers.TO_INT.on(onError), x) : x;
    return switch (to) {
      case ByteType _ -> apply(Integers.TO_BYTE.on(onError), asInt);
      case ShortType _ -> apply(Integers.TO_SHORT.on(onError), asInt);
      default -> asInt;
    };
  }

  private static Term cast(Term x, DataType from, DataType to, Enumeration.Value mode) {
    if (from.equals(to)) {
      return x;
    }
    OnError onError = onError(mode);
    // A cast to or from an interval raises on overflow even when ANSI mode is off.
    OnError strictly = onError == OnError.WRAP ? OnError.RAISE : onError;
    boolean numeric = to instanceof IntegralType || to instanceof DoubleType;
    return switch (from) {
      case BooleanType _ when numeric ->
          number(apply(Integers.FROM_BOOLEAN, x), DataTypes.ByteType, to, onError);
      case NumericType _ when to instanceof BooleanType -> apply(Integers.TO_BOOLEAN, x);
      case IntegralType _ when numeric -> number(x, from, to, onError);
      case IntegralType _ when to instanceof YearMonthIntervalType interval ->
          toMonths(narrow(x, DataTypes.IntegerType, strictly), interval, strictly);
      case YearMonthIntervalType interval when to instanceof IntegralType ->
          number(inYears(interval) ? years(x) : x, DataTypes.IntegerType, to, strictly);
      case YearMonthIntervalType _ when to instanceof YearMonthIntervalType interval ->
          inYears(interval) ? toMonths(years(x), interval, OnError.WRAP) : x;
      // Always null, but the argument is evaluated first, and may raise.
      case DateType _ when numeric || to instanceof BooleanType -> {
        Term none = Translator.literal(null, to);
        yield apply(Conditionals.IF, apply(Conditionals.IS_NULL, x), none, none);
      }
      default ->
          throw new Unsupported(
              "no kernel for a cast from " + from.typeName() + " to " + to.typeName());
    };
  }

  private static Term number(Term x, DataType from, DataType to, OnError onError) {
    return switch (to) {
      case DoubleType _ -> apply(Doubles.FROM_INTEGER, x);
      case LongType _ -> widen(x);
      default -> to.defaultSize() >= from.defaultSize() ? x : narrow(x, to, onError);
    };
  }

  private static Term toMonths(Term count, YearMonthIntervalType type, OnError onError) {
    return inYears(type) ? apply(Integers.MULTIPLY.on(onError), count, MONTHS_IN_YEAR) : count;
  }

  private static Term years(Term months) {
    return apply(Division.QUOTIENT.wrapping(), months, MONTHS_IN_YEAR);
  }

  private static boolean inYears(YearMonthIntervalType type) {
    return type.endField() == YearMonthIntervalType.YEAR();
  }
}
