package dev.kindling.expression.translate;

import static dev.kindling.expression.translate.Translator.apply;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Conditionals;
import dev.kindling.kernels.function.Conversions;
import dev.kindling.kernels.function.Doubles;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.function.OnError;
import dev.kindling.kernels.shape.Term;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.columnar.DOUBLE;
import org.apache.spark.sql.execution.columnar.INT;
import org.apache.spark.sql.execution.columnar.LONG;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import scala.Enumeration;

/** Casts among the types that have lanes. */
public final class Casts {
  /** A decimal of this many digits keeps its whole part as a double. */
  private static final int DOUBLE_DIGITS = 15;

  private Casts() {}

  /** What an overflow gives in one of Catalyst's evaluation modes. */
  public static OnError onError(Enumeration.Value mode) {
    if (mode.equals(EvalMode.ANSI())) {
      return OnError.RAISE;
    }
    return mode.equals(EvalMode.TRY()) ? OnError.NULL : OnError.WRAP;
  }

  static @Nullable Term translate(Expression expression, Translator in) {
    if (!(expression instanceof Cast cast)) {
      return null;
    }
    DataType from = cast.child().dataType();
    DataType to = cast.dataType();
    Term term =
        Lanes.of(from) == null || Lanes.of(to) == null ? null : cast(in.term(cast.child()), cast);
    if (term == null) {
      throw new Unsupported(
          "no kernel for a cast from " + from.typeName() + " to " + to.typeName());
    }
    return term;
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

  /** An integer as one of any size. */
  static Term integer(Term x, DataType to, OnError onError) {
    return to instanceof LongType ? widen(x) : narrow(x, to, onError);
  }

  private static @Nullable Term cast(Term x, Cast cast) {
    DataType from = cast.child().dataType();
    DataType to = cast.dataType();
    if (from.equals(to)) {
      return x;
    }
    OnError onError = onError(cast.evalMode());
    return switch (from) {
      case NumericType _ when to instanceof BooleanType -> apply(Integers.TO_BOOLEAN, x);
      case BooleanType _ when to instanceof NumericType ->
          fromInteger(apply(Integers.FROM_BOOLEAN, x), DataTypes.ByteType, to, onError);
      case IntegralType _ -> fromInteger(x, from, to, onError);
      case DecimalType _ -> fromDecimal(Decimals.of(x, from), to, onError);
      case FloatType _, DoubleType _ -> fromDouble(x, to, onError);
      case DateType _ -> fromDate(x, cast);
      case TimestampType _ -> fromTimestamp(x, cast, onError);
      case TimestampNTZType _ when to instanceof DateType -> Zone.UTC.date(x);
      case TimestampNTZType _ when to instanceof TimestampType -> Zone.of(cast, to).instant(x);
      case TimeType _ when to instanceof TimeType time -> TimeFunctions.as(x, time);
      default -> Intervals.cast(x, from, to, onError);
    };
  }

  private static @Nullable Term fromInteger(Term x, DataType from, DataType to, OnError onError) {
    return switch (to) {
      case DoubleType _ -> apply(Doubles.FROM_INTEGER, x);
      case FloatType _ -> apply(Conversions.LONG_TO_FLOAT, widen(x));
      case DecimalType decimal -> Decimals.of(x, from).as(decimal, onError);
      case LongType _ -> widen(x);
      case IntegralType _ -> to.defaultSize() >= from.defaultSize() ? x : narrow(x, to, onError);
      case TimestampType _ -> apply(Integers.MULTIPLY.deferring(), widen(x), Term.of(Zone.SECOND));
      default -> Intervals.cast(x, from, to, onError);
    };
  }

  private static @Nullable Term fromDecimal(Decimals x, DataType to, OnError onError) {
    return switch (to) {
      case DecimalType decimal -> x.as(decimal, onError);
      case DoubleType _ -> apply(Conversions.DECIMAL_TO_DOUBLE, x.term(), x.unit());
      case FloatType _ -> apply(Conversions.DECIMAL_TO_FLOAT, x.term(), x.unit());
      case LongType _ -> new Decimals(x.truncated(), x.digits() - x.scale(), 0).asLong(onError);
      // In ANSI mode Spark sends some decimals through a double, which may round them up.
      case IntegralType _ when onError != OnError.WRAP && x.digits() > DOUBLE_DIGITS ->
          narrow(x.upTo(DOUBLE_DIGITS).truncated(), to, onError);
      case IntegralType _ -> narrow(x.truncated(), to, onError);
      default -> null;
    };
  }

  private static @Nullable Term fromDouble(Term x, DataType to, OnError onError) {
    return switch (to) {
      case DoubleType _ -> x;
      case FloatType _ -> apply(Conversions.TO_FLOAT, x);
      case LongType _ -> apply(Conversions.TO_LONG.on(onError), x);
      case IntegralType _ -> narrow(apply(Conversions.TO_INT.on(onError), x), to, onError);
      case DecimalType decimal -> {
        // NaN and the infinities are null in ANSI mode too.
        Term unit = Term.of((double) Decimals.powerOfTen(decimal.scale()));
        Term unscaled = apply(Conversions.TO_DECIMAL_HALF_UP.nulling(), x, unit);
        yield new Decimals(unscaled, Integer.MAX_VALUE, decimal.scale()).as(decimal, onError);
      }
      default -> null;
    };
  }

  private static @Nullable Term fromDate(Term x, Cast cast) {
    return switch (cast.dataType()) {
      case TimestampType _, TimestampNTZType _ -> Zone.of(cast, cast.dataType()).startOf(x);
      // Always null, but the argument is evaluated first, and may raise.
      case NumericType _, BooleanType _ -> {
        Term none = Translator.literal(null, cast.dataType());
        yield apply(Conditionals.IF, apply(Conditionals.IS_NULL, x), none, none);
      }
      default -> null;
    };
  }

  private static @Nullable Term fromTimestamp(Term x, Cast cast, OnError onError) {
    return switch (cast.dataType()) {
      case DateType _ -> new Zone(cast.zoneId()).date(x);
      case TimestampNTZType _ -> new Zone(cast.zoneId()).local(x, OnError.RAISE);
      case IntegralType to ->
          integer(
              TimestampFunctions.floor(x, Zone.SECOND),
              to,
              onError == OnError.WRAP ? OnError.NULL : onError);
      case DoubleType _ ->
          apply(
              Doubles.DIVIDE.wrapping(),
              apply(Doubles.FROM_INTEGER, x),
              Term.of((double) Zone.SECOND));
      default -> null;
    };
  }
}
