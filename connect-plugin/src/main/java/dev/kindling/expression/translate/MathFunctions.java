package dev.kindling.expression.translate;

import static dev.kindling.expression.translate.Translator.apply;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Conditionals;
import dev.kindling.kernels.function.Conversions;
import dev.kindling.kernels.function.Doubles;
import dev.kindling.kernels.function.Fallible;
import dev.kindling.kernels.function.Function;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.function.OnError;
import dev.kindling.kernels.function.Rounding;
import dev.kindling.kernels.shape.Term;
import dev.kindling.spark.Differences;
import org.apache.spark.sql.catalyst.expressions.BRound;
import org.apache.spark.sql.catalyst.expressions.Ceil;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Floor;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NaNvl;
import org.apache.spark.sql.catalyst.expressions.Rint;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.RoundBase;
import org.apache.spark.sql.catalyst.expressions.RoundCeil;
import org.apache.spark.sql.catalyst.expressions.RoundFloor;
import org.apache.spark.sql.catalyst.expressions.Sqrt;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/** Rounding, and functions of floats and doubles alone. */
final class MathFunctions {
  private MathFunctions() {}

  static @Nullable Term translate(Expression expression, Translator in) {
    return switch (expression) {
      case Sqrt e -> in.call(Doubles.SQRT, e);
      case Rint e -> in.call(Doubles.RINT, e);
      case IsNaN e -> apply(Conditionals.COALESCE, in.call(Doubles.IS_NAN, e), Term.of(false));
      case NaNvl e -> {
        Term x = in.term(e.left());
        yield apply(Conditionals.IF, apply(Doubles.IS_NAN, x), in.term(e.right()), x);
      }
      case NormalizeNaNAndZero e -> in.call(Doubles.NORMALIZE, e);
      case KnownFloatingPointNormalized e -> in.term(e.child());
      case Floor e -> whole(e, e.child(), false, in);
      case Ceil e -> whole(e, e.child(), true, in);
      case Round e ->
          round(e, Rounding.HALF_UP, Conversions.TO_DECIMAL_HALF_UP, e.ansiEnabled(), in);
      case BRound e ->
          round(e, Rounding.HALF_EVEN, Conversions.TO_DECIMAL_HALF_EVEN, e.ansiEnabled(), in);
      case RoundFloor e -> decimal(e, Rounding.FLOOR, in);
      case RoundCeil e -> decimal(e, Rounding.CEILING, in);
      default -> null;
    };
  }

  private static Term whole(Expression call, Expression argument, boolean up, Translator in) {
    Term x = in.term(argument);
    if (x.lane() != Lane.DOUBLE) {
      return Decimals.of(x, argument.dataType())
          .at(0, up ? Rounding.CEILING : Rounding.FLOOR)
          .term();
    }
    Term rounded =
        up
            ? apply(Doubles.NEGATE, apply(Doubles.FLOOR, apply(Doubles.NEGATE, x)))
            : apply(Doubles.FLOOR, x);
    if (!Differences.raisesOnOverflow(call)) {
      return apply(Conversions.TO_LONG.wrapping(), rounded);
    }
    // The cast lets 2^63 through as the largest long, which no other double becomes.
    Term next =
        apply(Integers.ADD.raising(), apply(Conversions.TO_LONG.raising(), rounded), Term.of(1L));
    return apply(Integers.SUBTRACT.wrapping(), next, Term.of(1L));
  }

  private static Term round(
      RoundBase e, Fallible rounding, Fallible toDecimal, boolean ansi, Translator in) {
    DataType type = e.dataType();
    if (type instanceof DecimalType) {
      return decimal(e, rounding, in);
    }
    Term x = in.term(e.left());
    int places = places(e);
    if (x.lane() == Lane.DOUBLE) {
      if (places < 0) {
        throw Translator.noKernel(e, " of a fraction to tens");
      }
      // NaN and the infinities have no decimal, and stay as they are.
      Term unit = Term.of((double) Decimals.powerOfTen(places));
      Function back =
          type instanceof FloatType ? Conversions.DECIMAL_TO_FLOAT : Conversions.DECIMAL_TO_DOUBLE;
      return apply(
          Conditionals.COALESCE, apply(back, apply(toDecimal.nulling(), x, unit), unit), x);
    }
    if (places >= 0) {
      return x;
    }
    OnError onError = ansi ? OnError.RAISE : OnError.WRAP;
    Term unit = Term.of(Decimals.powerOfTen(-places));
    Term rounded =
        apply(
            Integers.MULTIPLY.on(onError), apply(rounding.wrapping(), Casts.widen(x), unit), unit);
    return type instanceof LongType ? rounded : Casts.narrow(rounded, type, onError);
  }

  private static Term decimal(RoundBase e, Fallible rounding, Translator in) {
    Decimals x = Decimals.of(e.left(), in);
    int places = Math.min(places(e), x.scale());
    return x.at(places, rounding)
        .as((DecimalType) e.dataType(), places < 0 ? OnError.RAISE : OnError.NULL);
  }

  private static int places(RoundBase e) {
    if (e.right() instanceof Literal literal
        && literal.value() instanceof Integer places
        && places >= -Decimal.MAX_LONG_DIGITS()) {
      return places;
    }
    throw Translator.noKernel(e, " with this scale");
  }
}
