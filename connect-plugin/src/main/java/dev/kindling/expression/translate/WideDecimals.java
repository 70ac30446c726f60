package dev.kindling.expression.translate;

import static dev.kindling.expression.translate.Translator.apply;

import dev.kindling.expression.derived.WideColumn;
import dev.kindling.expression.derived.WideDecimal;
import dev.kindling.expression.derived.WideDecimal.Operation;
import dev.kindling.expression.derived.WideDecimal.Outcome;
import dev.kindling.kernels.function.Integers;
import dev.kindling.kernels.function.OnError;
import dev.kindling.kernels.shape.Term;
import dev.kindling.kernels.vector.Int128;
import dev.kindling.spark.Scala;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.jspecify.annotations.Nullable;
import scala.Enumeration;

/**
 * Decimal arithmetic whose everyday values outgrow a lane, such as a ratio with 20 places. It is
 * computed beside the kernel, which reads the result as a column.
 */
final class WideDecimals {
  /** With more places, a value of a billion would not fit a lane. */
  private static final int MAX_LANE_PLACES = 10;

  private final Translator in;
  private boolean raises;
  private int depth;

  private WideDecimals(Translator in) {
    this.in = in;
  }

  /** A comparison, or a decimal that the kernel goes on with. */
  static @Nullable Term translate(Expression expression, Translator in) {
    boolean isTest = expression.dataType() instanceof BooleanType;
    if (!needs128Bits(expression)
        || Lanes.of(expression.dataType()) == null
        || testsAColumnForNull(expression)) {
      return null;
    }
    Translation.Wide wide = column(expression, false, in);
    return wide == null ? null : isTest ? apply(Integers.TO_BOOLEAN, wide.term()) : wide.term();
  }

  /** Null if lanes are better for it, or if a part of it has no 128-bit form. */
  static Translation.@Nullable Wide output(Expression expression, Translator in) {
    return Lanes.isWide(expression.dataType()) && needs128Bits(expression)
        ? column(expression, true, in)
        : null;
  }

  /** The column's bitmap has the answer. */
  private static boolean testsAColumnForNull(Expression expression) {
    return (expression instanceof IsNull || expression instanceof IsNotNull)
        && expression.children().head() instanceof Attribute;
  }

  private static boolean needs128Bits(Expression expression) {
    return hasManyPlaces(expression)
        || expression
            .children()
            .exists(child -> child.dataType() instanceof DecimalType && needs128Bits(child))
        || (expression instanceof Divide divide
            && divide.dataType() instanceof DecimalType quotient
            && divide.right().dataType() instanceof DecimalType divisor
            && quotient.scale() + divisor.scale() > MAX_LANE_PLACES);
  }

  private static boolean hasManyPlaces(Expression expression) {
    return expression.dataType() instanceof DecimalType type
        && Lanes.isWide(type)
        && (type.scale() > MAX_LANE_PLACES
            || (expression instanceof Literal literal
                && literal.value() instanceof Decimal value
                && unscaled(value, type).bitLength() >= Long.SIZE));
  }

  private static Translation.@Nullable Wide column(
      Expression expression, boolean isOutput, Translator in) {
    WideDecimals builder = new WideDecimals(in);
    WideDecimal tree;
    try {
      tree =
          expression.dataType() instanceof DecimalType
              ? builder.number(expression)
              : builder.test(expression);
    } catch (Unsupported _) {
      return null;
    }
    Term.Column column = in.column(new WideColumn(tree, isOutput));
    Term checked =
        apply(
            Integers.WITHIN.on(builder.raises ? OnError.RAISE : OnError.DEFER),
            column,
            Term.of(WideColumn.FAILED + 1),
            Term.of(Long.MAX_VALUE));
    return new Translation.Wide(checked, column.source());
  }

  private WideDecimal number(Expression expression) {
    DataType type = expression.dataType();
    int scale = type instanceof DecimalType decimal ? decimal.scale() : 0;
    boolean isDecimal = type instanceof DecimalType && scale >= 0;
    if (!(isDecimal || type instanceof IntegralType) || ++depth > Term.MAX_DEPTH) {
      throw unsupported();
    }
    WideDecimal tree =
        switch (expression) {
          case Attribute column -> new WideDecimal.Input(in.position(column), scale);
          case Literal literal -> constant(literal, scale);
          case If e ->
              new WideDecimal.Branch(
                  test(e.predicate()), number(e.trueValue()), number(e.falseValue()));
          case CaseWhen e -> branches(e);
          case Coalesce e ->
              Scala.list(e.children()).stream()
                  .map(this::number)
                  .reduce(WideDecimal.FirstNotNull::new)
                  .orElseThrow();
          case Expression _ when isDecimal -> decimal(expression, (DecimalType) type);
          default -> throw unsupported();
        };
    depth--;
    return tree;
  }

  private WideDecimal decimal(Expression expression, DecimalType type) {
    return switch (expression) {
      case Add e -> arithmetic(Operation.ADD, e, type);
      case Subtract e -> arithmetic(Operation.SUBTRACT, e, type);
      case Multiply e -> arithmetic(Operation.MULTIPLY, e, type);
      case Divide e -> arithmetic(Operation.DIVIDE, e, type);
      case UnaryMinus e -> negated(e.child(), false, type);
      case Abs e -> negated(e.child(), true, type);
      case Cast e -> new WideDecimal.Rounded(number(e.child()), target(type, e.evalMode()));
      case MakeDecimal e when e.child() instanceof Attribute unscaled ->
          new WideDecimal.Rounded(
              new WideDecimal.Input(in.position(unscaled), type.scale()),
              target(type, e.nullOnOverflow() ? EvalMode.TRY() : EvalMode.ANSI()));
      case Round e
          when e.right() instanceof Literal literal
              && literal.value() instanceof Integer places
              && places >= 0 ->
          new WideDecimal.Rounded(
              number(e.left()),
              new WideDecimal.Target(type.precision(), type.scale(), Outcome.NULL));
      default -> throw unsupported();
    };
  }

  private WideDecimal test(Expression expression) {
    return switch (expression) {
      case EqualTo e -> compare(e, false, true, false);
      case Not not when not.child() instanceof EqualTo e -> compare(e, true, false, true);
      case LessThan e -> compare(e, true, false, false);
      case LessThanOrEqual e -> compare(e, true, true, false);
      case GreaterThan e -> compare(e, false, false, true);
      case GreaterThanOrEqual e -> compare(e, false, true, true);
      case IsNull e -> new WideDecimal.NullTest(number(e.child()), true);
      case IsNotNull e -> new WideDecimal.NullTest(number(e.child()), false);
      default -> throw unsupported();
    };
  }

  private WideDecimal compare(BinaryComparison e, boolean less, boolean equal, boolean greater) {
    return new WideDecimal.Comparison(number(e.left()), number(e.right()), less, equal, greater);
  }

  private WideDecimal branches(CaseWhen expression) {
    Expression last = Scala.orNull(expression.elseValue());
    WideDecimal rest = last == null ? WideDecimal.Constant.NULL : number(last);
    int outside = depth;
    for (var branch : Scala.list(expression.branches().reverse().toList())) {
      depth++;
      rest = new WideDecimal.Branch(test(branch._1()), number(branch._2()), rest);
    }
    depth = outside;
    return rest;
  }

  private WideDecimal arithmetic(Operation operation, BinaryArithmetic e, DecimalType type) {
    return new WideDecimal.Arithmetic(
        operation, number(e.left()), number(e.right()), target(type, e.evalMode()));
  }

  private WideDecimal negated(Expression child, boolean onlyNegatives, DecimalType type) {
    raises |= type.precision() > MathContext.DECIMAL128.getPrecision();
    return new WideDecimal.Negated(number(child), onlyNegatives);
  }

  private WideDecimal.Target target(DecimalType type, Enumeration.Value mode) {
    boolean ansi = Casts.onError(mode) == OnError.RAISE;
    raises |= ansi;
    return new WideDecimal.Target(
        type.precision(), type.scale(), ansi ? Outcome.FAILED : Outcome.NULL);
  }

  private static WideDecimal constant(Literal literal, int scale) {
    if (literal.value() == null) {
      return WideDecimal.Constant.NULL;
    }
    BigInteger digits =
        literal.value() instanceof Decimal value
            ? unscaled(value, (DecimalType) literal.dataType())
            : BigInteger.valueOf(((Number) literal.value()).longValue());
    return new WideDecimal.Constant(Int128.high(digits), digits.longValue(), scale, Outcome.VALUE);
  }

  private static BigInteger unscaled(Decimal value, DecimalType type) {
    return value.toJavaBigDecimal().setScale(type.scale(), RoundingMode.HALF_UP).unscaledValue();
  }

  private static Unsupported unsupported() {
    return new Unsupported("it has no 128-bit form");
  }
}
