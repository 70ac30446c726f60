package dev.kindling.translate;

import static dev.kindling.kernels.function.OnError.NULL;
import static dev.kindling.kernels.function.OnError.RAISE;
import static dev.kindling.kernels.function.OnError.WRAP;
import static dev.kindling.translate.Translator.apply;

import dev.kindling.kernels.data.Lane;
import dev.kindling.kernels.function.Bitwise;
import dev.kindling.kernels.function.Comparisons;
import dev.kindling.kernels.function.Conditionals;
import dev.kindling.kernels.function.Division;
import dev.kindling.kernels.function.Doubles;
import dev.kindling.kernels.function.Fallible;
import dev.kindling.kernels.function.Function;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.function.OnError;
import dev.kindling.kernels.shape.Term;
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
import org.apache.spark.sql.catalyst.expressions.DivideYMInterval;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.MultiplyYMInterval;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.ShiftLeft;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.ShiftRightUnsigned;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** Arithmetic and bit operations on integers, doubles and year-month intervals. */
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
      case MultiplyYMInterval e -> multiplyInterval(e, RAISE, in);
      case DivideYMInterval e -> divideInterval(e, in);
      // An error among the arguments flags the block, and Spark's own evaluation catches it.
      case TryEval e ->
          switch (e.child()) {
            case BinaryArithmetic tried when onError(tried) == RAISE -> binary(tried, NULL, in);
            case MultiplyYMInterval tried -> multiplyInterval(tried, NULL, in);
            case Expression other -> in.term(other);
          };
      default -> null;
    };
  }

  /** An interval overflows with an error even when ANSI mode is off. */
  private static OnError onError(BinaryArithmetic e) {
    OnError onError = Casts.onError(e.evalMode());
    return onError == WRAP && e.dataType() instanceof YearMonthIntervalType ? RAISE : onError;
  }

  private static Term binary(BinaryArithmetic expression, OnError onError, Translator in) {
    Term x = in.term(expression.left());
    Term y = in.term(expression.right());
    OnError onZero = onError == RAISE ? RAISE : NULL;
    if (x.lane() == Lane.DOUBLE) {
      return switch (expression) {
        case Add _ -> apply(Doubles.ADD, x, y);
        case Subtract _ -> apply(Doubles.SUBTRACT, x, y);
        case Multiply _ -> apply(Doubles.MULTIPLY, x, y);
        case Divide _ -> apply(Doubles.DIVIDE.on(onZero), x, y);
        default -> throw Translator.noKernel(expression, " of doubles");
      };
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

  /** A tinyint or smallint cannot overflow as an int; it does when it is narrowed again. */
  private static Term exact(Fallible function, OnError onError, DataType type, Term... arguments) {
    return type instanceof ByteType || type instanceof ShortType
        ? Casts.narrow(apply(function.wrapping(), arguments), type, onError)
        : apply(function.on(onError), arguments);
  }

  private static Term signed(
      Fallible ofInteger, Function ofDouble, UnaryExpression e, boolean fails, Translator in) {
    Term x = in.term(e.child());
    OnError onError = fails || e.dataType() instanceof YearMonthIntervalType ? RAISE : WRAP;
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

  private static Term multiplyInterval(MultiplyYMInterval e, OnError onError, Translator in) {
    Term months = in.term(e.left());
    Term factor = integer(e, in);
    Function multiply = Integers.MULTIPLY.on(onError);
    return factor.lane() == Lane.INT
        ? apply(multiply, months, factor)
        : apply(Integers.TO_INT.on(onError), apply(multiply, Casts.widen(months), factor));
  }

  /** Rounds half away from zero: the quotient of {@code 2|x| + |y|} and {@code 2|y|}, signed. */
  private static Term divideInterval(DivideYMInterval e, Translator in) {
    Term x = Casts.widen(in.term(e.left()));
    Term y = Casts.widen(integer(e, in));
    Function add = Integers.ADD.raising();
    Term top = apply(Integers.ABS.raising(), x);
    Term bottom = apply(Integers.ABS.raising(), y);
    Term size =
        apply(
            Division.QUOTIENT.raising(),
            apply(add, apply(add, top, top), bottom),
            apply(add, bottom, bottom));
    Term negative = apply(Comparisons.LT, apply(Bitwise.XOR, x, y), Term.of(0L));
    Term signed = apply(Conditionals.IF, negative, apply(Integers.NEGATE.wrapping(), size), size);
    return apply(Integers.TO_INT.raising(), signed);
  }

  private static Term integer(BinaryExpression scaling, Translator in) {
    if (!(scaling.right().dataType() instanceof IntegralType)) {
      throw new Unsupported("no kernel for scaling an interval by a fraction");
    }
    return in.term(scaling.right());
  }
}
