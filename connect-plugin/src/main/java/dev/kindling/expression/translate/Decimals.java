package dev.kindling.expression.translate;

import static dev.kindling.expression.translate.Translator.apply;

import dev.kindling.kernels.function.Division;
import dev.kindling.kernels.function.Fallible;
import dev.kindling.kernels.function.Function;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.function.OnError;
import dev.kindling.kernels.function.Rounding;
import dev.kindling.kernels.shape.Term;
import java.math.MathContext;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DecimalType$;
import org.jspecify.annotations.Nullable;

/**
 * An unscaled decimal. Where one that has up to {@code digits} digits outgrows 64 bits, the kernel
 * defers to Spark.
 */
record Decimals(Term term, int digits, int scale) {
  private static final int LONG_DIGITS = Decimal.MAX_LONG_DIGITS();

  /**
   * With more places added, even everyday dividends would outgrow a lane, and every block go to
   * Spark.
   */
  private static final int MAX_DIVIDEND_SHIFT = 10;

  static @Nullable Term translate(Expression expression, Translator in) {
    if (expression instanceof MakeDecimal e && e.precision() <= LONG_DIGITS) {
      return new Decimals(in.term(e.child()), LONG_DIGITS + 1, e.scale())
          .within(e.precision(), e.nullOnOverflow() ? OnError.NULL : OnError.RAISE);
    }
    if (expression.children().isEmpty()
        || !(expression.children().head().dataType() instanceof DecimalType)) {
      return null;
    }
    return switch (expression) {
      case BinaryArithmetic e
          when e instanceof Add || e instanceof Subtract || e instanceof Multiply ->
          arithmetic(e, of(e.left(), in), of(e.right(), in));
      case Divide e -> quotient(e, of(e.left(), in), of(e.right(), in));
      case Remainder e -> remainder(e, of(e.left(), in), of(e.right(), in));
      case BinaryArithmetic e -> throw Translator.noKernel(e, " of decimals");
      case UnaryMinus e -> of(e.child(), in).signed(Integers.NEGATE);
      case Abs e -> of(e.child(), in).signed(Integers.ABS);
      case UnscaledValue e when !Lanes.isWide(e.child().dataType()) -> in.term(e.child());
      default -> null;
    };
  }

  /** A decimal, or an integer. */
  static Decimals of(Expression expression, Translator in) {
    return of(in.term(expression), expression.dataType());
  }

  static Decimals of(Term term, DataType type) {
    DecimalType decimal =
        type instanceof DecimalType own ? own : DecimalType$.MODULE$.forType(type);
    return new Decimals(Casts.widen(term), decimal.precision(), decimal.scale());
  }

  static Term literal(Decimal value, DecimalType type) {
    long[] unscaled = new long[1];
    if (!Unscaled.store(value, type.scale(), unscaled, 0)) {
      throw new Unsupported("a decimal constant needs more than 64 bits");
    }
    return Term.of(unscaled[0]);
  }

  static long powerOfTen(int exponent) {
    if (exponent > LONG_DIGITS) {
      throw new Unsupported("a decimal moves by more than " + LONG_DIGITS + " places");
    }
    return Math.powExact(10L, exponent);
  }

  /** As a value of a type, rounded half up. Too large a value is an error if so, and else null. */
  Term as(DecimalType type, OnError onError) {
    return at(type.scale(), Rounding.HALF_UP).within(type.precision(), onError);
  }

  /** With another number of places, which is negative for tens or hundreds. */
  Decimals at(int places, Fallible rounding) {
    if (places == scale) {
      return this;
    }
    if (places < scale) {
      Term rounded = apply(rounding.wrapping(), term, Term.of(powerOfTen(scale - places)));
      // Rounding may carry into one more digit.
      return new Decimals(rounded, Math.max(digits - (scale - places), 0) + 1, places);
    }
    return compute(
        Integers.MULTIPLY,
        digits + places - scale,
        places,
        term,
        Term.of(powerOfTen(places - scale)));
  }

  /** It stays in the shape for a wide type too, to tell the planner that Spark may raise. */
  Term within(int precision, OnError onError) {
    boolean wide = precision > LONG_DIGITS;
    if (digits <= precision || (wide && onError != OnError.RAISE)) {
      return term;
    }
    long most = wide ? Long.MAX_VALUE : powerOfTen(precision) - 1;
    Function check = Integers.WITHIN.on(onError == OnError.RAISE ? onError : OnError.NULL);
    return apply(check, term, Term.of(-most), Term.of(most));
  }

  /** A whole number as a bigint. One that fits its lane is one; for the others Spark may raise. */
  Term asLong(OnError onError) {
    return digits <= LONG_DIGITS
        ? term
        : new Decimals(term, Integer.MAX_VALUE, 0).within(LONG_DIGITS + 1, onError);
  }

  /** The same, but Spark evaluates a row that has more digits. */
  Decimals upTo(int fewer) {
    long most = powerOfTen(fewer) - 1;
    return new Decimals(
        apply(Integers.WITHIN.deferring(), term, Term.of(-most), Term.of(most)), fewer, scale);
  }

  /** The digits before the point. */
  Term truncated() {
    return scale == 0
        ? term
        : apply(Division.QUOTIENT.wrapping(), term, Term.of(powerOfTen(scale)));
  }

  /** The power of ten by which the unscaled value is too large. */
  Term unit() {
    return Term.of((double) powerOfTen(scale));
  }

  private Term signed(Fallible function) {
    // Spark rounds to 34 digits here, and raises if that carries past the precision.
    return digits > MathContext.DECIMAL128.getPrecision()
        ? apply(function.raising(), term)
        : compute(function, digits, scale, term).term;
  }

  private static Term arithmetic(BinaryArithmetic e, Decimals x, Decimals y) {
    Decimals exact;
    if (e instanceof Multiply) {
      exact = compute(Integers.MULTIPLY, x.digits + y.digits, x.scale + y.scale, x.term, y.term);
    } else {
      int scale = Math.max(x.scale, y.scale);
      Decimals left = x.at(scale, Rounding.HALF_UP);
      Decimals right = y.at(scale, Rounding.HALF_UP);
      Fallible function = e instanceof Add ? Integers.ADD : Integers.SUBTRACT;
      exact =
          compute(function, Math.max(left.digits, right.digits) + 1, scale, left.term, right.term);
    }
    return exact.as((DecimalType) e.dataType(), Casts.onError(e.evalMode()));
  }

  private static Term quotient(Divide e, Decimals x, Decimals y) {
    DecimalType type = (DecimalType) e.dataType();
    int places = type.scale() + y.scale;
    if (places < x.scale || places - x.scale > MAX_DIVIDEND_SHIFT) {
      throw Translator.noKernel(e, " of these operands, which need 128 bits");
    }
    Decimals dividend = x.at(places, Rounding.HALF_UP);
    OnError onError = Casts.onError(e.evalMode());
    // Within 18 digits, dividing by -1 cannot overflow.
    Term bounded = dividend.digits > LONG_DIGITS ? dividend.upTo(LONG_DIGITS).term : dividend.term;
    Term rounded =
        apply(
            Rounding.HALF_UP.on(onError == OnError.RAISE ? onError : OnError.NULL),
            bounded,
            y.term);
    return new Decimals(rounded, dividend.digits, type.scale()).as(type, onError);
  }

  private static Term remainder(Remainder e, Decimals x, Decimals y) {
    int scale = Math.max(x.scale, y.scale);
    Decimals left = x.at(scale, Rounding.HALF_UP);
    Decimals right = y.at(scale, Rounding.HALF_UP);
    OnError onError = Casts.onError(e.evalMode());
    Term rest =
        apply(
            Division.REMAINDER.on(onError == OnError.RAISE ? onError : OnError.NULL),
            left.term,
            right.term);
    return new Decimals(rest, Math.min(left.digits, right.digits), scale)
        .as((DecimalType) e.dataType(), onError);
  }

  private static Decimals compute(Fallible function, int digits, int scale, Term... arguments) {
    Function checked = digits <= LONG_DIGITS ? function.wrapping() : function.deferring();
    return new Decimals(apply(checked, arguments), digits, scale);
  }
}
