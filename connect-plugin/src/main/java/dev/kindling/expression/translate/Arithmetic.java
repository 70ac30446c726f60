package dev.kindling.expression.translate;

import static dev.kindling.expression.translate.Translator.apply;
import static dev.kindling.kernels.function.OnError.NULL;
import static dev.kindling.kernels.function.OnError.RAISE;
import static dev.kindling.kernels.function.OnError.WRAP;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Bitwise;
import dev.kindling.kernels.function.Comparisons;
import dev.kindling.kernels.function.Conditionals;
import dev.kindling.kernels.function.Conversions;
import dev.kindling.kernels.function.Division;
import dev.kindling.kernels.function.Doubles;
import dev.kindling.kernels.function.Fallible;
import dev.kindling.kernels.function.Function;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.function.OnError;
import dev.kindling.kernels.shape.Term;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.BitwiseCount;
import org.apache.spark.sql.catalyst.expressions.BitwiseGet;
import org.apache.spark.sql.catalyst.expressions.BitwiseNot;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.ShiftLeft;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.ShiftRightUnsigned;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.ShortType;
import org.jspecify.annotations.Nullable;

/** Arithmetic and bit operations on integers, floats, doubles and intervals. */
final class Arithmetic {
  private Arithmetic() {}

  static @Nullable Term translate(Expression expression, Translator in) {
    return switch (expression) {
      case BitwiseAnd e -> in.call(Bitwise.AND, e);
      case BitwiseOr e -> in.call(Bitwise.OR, e);
      case BitwiseXor e -> in.call(Bitwise.XOR, e);
      case BitwiseNot e -> in.call(Bitwise.NOT, e);
      case BitwiseCount e -> apply(Bitwise.COUNT, Casts.widen(in.term(e.child())));
      case BitwiseGet e -> bit(e, in);
      case ShiftLeft e -> shift(Bitwise.SHIFT_LEFT, e, in);
      case ShiftRight e -> shift(Bitwise.SHIFT_RIGHT, e, in);
      case ShiftRightUnsigned e -> shift(Bitwise.SHIFT_RIGHT_UNSIGNED, e, in);
      case UnaryMinus e -> signed(Integers.NEGATE, Doubles.NEGATE, e, e.failOnError(), in);
      case Abs e -> signed(Integers.ABS, Doubles.ABS, e, e.failOnError(), in);
      case BinaryArithmetic e -> binary(e, onError(e), in);

      // An error among the arguments flags the block, and Spark's own evaluation catches it.
      case TryEval e ->
          switch (e.child()) {
            case BinaryArithmetic tried
                when onError(tried) == RAISE && !(tried.left().dataType() instanceof DecimalType) ->
                binary(tried, NULL, in);

            case Expression other -> in.term(other);
          };
      default -> null;
    };
  }

  /** An interval overflows with an error even when ANSI mode is off. */
  private static OnError onError(BinaryArithmetic e) {
    OnError onError = Casts.onError(e.evalMode());
    return onError == WRAP && e.dataType() instanceof AnsiIntervalType ? RAISE : onError;
  }

  private static Term binary(BinaryArithmetic expression, OnError onError, Translator in) {
    Term x = in.term(expression.left());
    Term y = in.term(expression.right());
    OnError onZero = onError == RAISE ? RAISE : NULL;
    if (x.lane() == Lane.DOUBLE) {
      return floating(expression, onError, x, y);
    }
    DataType type = expression.dataType();
    return switch (expression) {
      case Add _ -> exact(Integers.ADD, onError, type, x, y);
      case Subtract _ -> exact(Integers.SUBTRACT, onError, type, x, y);
      case Multiply _ -> exact(Integers.MULTIPLY, onError, type, x, y);
      case Remainder _ -> apply(Division.REMAINDER.on(onZero), x, y);
      // These two have no try form: in that mode they raise as in ANSI mode.
      case Pmod _ -> apply(Division.PMOD.on(onError == WRAP ? NULL : RAISE), x, y);
      case IntegralDivide _ when onError == WRAP ->
          Casts.widen(apply(Division.QUOTIENT.nulling(), x, y));
      case IntegralDivide _ when x.lane() == Lane.LONG ->
          apply(Division.EXACT_QUOTIENT.raising(), x, y);
      case IntegralDivide _ -> Casts.widen(apply(Division.QUOTIENT.raising(), x, y));
      default -> throw Translator.noKernel(expression, "");
    };
  }

  private static Term floating(BinaryArithmetic expression, OnError onError, Term x, Term y) {
    OnError onZero = onError == RAISE ? RAISE : NULL;
    UnaryOperator<Term> rounded =
        exact ->
            expression.dataType() instanceof FloatType ? apply(Conversions.TO_FLOAT, exact) : exact;
    return switch (expression) {
      case Add _ -> rounded.apply(apply(Doubles.ADD, x, y));
      case Subtract _ -> rounded.apply(apply(Doubles.SUBTRACT, x, y));
      case Multiply _ -> rounded.apply(apply(Doubles.MULTIPLY, x, y));
      case Divide _ -> apply(Doubles.DIVIDE.on(onZero), x, y);
      case Remainder _ -> apply(Doubles.REMAINDER.on(onZero), x, y);
      case Pmod _ -> {
        Function remainder = Doubles.REMAINDER.on(onError == WRAP ? NULL : RAISE);
        Term rest = apply(remainder, x, y);
        Term raised = apply(remainder, rounded.apply(apply(Doubles.ADD, rest, y)), y);
        yield apply(Conditionals.IF, apply(Comparisons.LT, rest, Term.of(0.0)), raised, rest);
      }
      default -> throw Translator.noKernel(expression, " of doubles");
    };
  }

  /** A tinyint or smallint cannot overflow as an int; it does when it is narrowed again. */
  private static Term exact(Fallible function, OnError onError, DataType type, Term... arguments) {
    return type instanceof ByteType || type instanceof ShortType
        ? Casts.narrow(apply(function.wrapping(), arguments), type, onError)
        : apply(function.on(onError), arguments);
  }

  private static Term signed(
      Fallible ofInteger, Function ofDouble, UnaryExpression e, boolean fails, Translator in) {
    Term x = in.term(e.child());
    OnError onError = fails || e.dataType() instanceof AnsiIntervalType ? RAISE : WRAP;
    return x.lane() == Lane.DOUBLE
        ? apply(ofDouble, x)
        : exact(ofInteger, onError, e.dataType(), x);
  }

  private static Term shift(Function function, BinaryExpression e, Translator in) {
    Term value = in.term(e.left());
    Term distance = in.term(e.right());
    return apply(function, value, value.lane() == Lane.LONG ? Casts.widen(distance) : distance);
  }

  private static Term bit(BitwiseGet e, Translator in) {
    Term bits = Term.of(e.left().dataType().defaultSize() * Byte.SIZE);
    return apply(Bitwise.GET.raising(), Casts.widen(in.term(e.left())), in.term(e.right()), bits);
  }
}
