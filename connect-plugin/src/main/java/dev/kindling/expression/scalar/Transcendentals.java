package dev.kindling.expression.scalar;

import java.util.function.DoubleUnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Acos;
import org.apache.spark.sql.catalyst.expressions.Asin;
import org.apache.spark.sql.catalyst.expressions.Atan;
import org.apache.spark.sql.catalyst.expressions.Cbrt;
import org.apache.spark.sql.catalyst.expressions.Cos;
import org.apache.spark.sql.catalyst.expressions.Exp;
import org.apache.spark.sql.catalyst.expressions.Expm1;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Log;
import org.apache.spark.sql.catalyst.expressions.Log10;
import org.apache.spark.sql.catalyst.expressions.Log1p;
import org.apache.spark.sql.catalyst.expressions.Log2;
import org.apache.spark.sql.catalyst.expressions.Pow;
import org.apache.spark.sql.catalyst.expressions.Signum;
import org.apache.spark.sql.catalyst.expressions.Sin;
import org.apache.spark.sql.catalyst.expressions.Tan;
import org.apache.spark.sql.catalyst.expressions.ToDegrees;
import org.apache.spark.sql.catalyst.expressions.ToRadians;
import org.apache.spark.sql.catalyst.expressions.UnaryLogExpression;
import org.apache.spark.sql.catalyst.expressions.UnaryMathExpression;
import org.apache.spark.sql.types.DoubleType;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's methods that Spark's generated code calls, a row at a time. The Vector API's own differ
 * from them in the last place.
 */
final class Transcendentals {
  private Transcendentals() {}

  static @Nullable FastPath of(Expression expression) {
    return switch (expression) {
      case Log e -> logarithm(e, StrictMath::log);
      case Log10 e -> logarithm(e, StrictMath::log10);
      case Log1p e -> logarithm(e, StrictMath::log1p);
      case Log2 e -> logarithm(e, x -> StrictMath.log(x) / StrictMath.log(2));
      case Exp e -> total(e, StrictMath::exp);
      case Expm1 e -> total(e, StrictMath::expm1);
      case Signum e when e.child().dataType() instanceof DoubleType -> total(e, Math::signum);
      case Cbrt e -> total(e, Math::cbrt);
      case Sin e -> total(e, Math::sin);
      case Cos e -> total(e, Math::cos);
      case Tan e -> total(e, Math::tan);
      case Asin e -> total(e, Math::asin);
      case Acos e -> total(e, Math::acos);
      case Atan e -> total(e, Math::atan);
      case ToDegrees e -> total(e, Math::toDegrees);
      case ToRadians e -> total(e, Math::toRadians);
      case Pow e ->
          FastPath.ofPair(
              e.left(),
              e.right(),
              (x, y) ->
                  Double.doubleToRawLongBits(
                      StrictMath.pow(Double.longBitsToDouble(x), Double.longBitsToDouble(y))));
      default -> null;
    };
  }

  private static FastPath total(UnaryMathExpression call, DoubleUnaryOperator function) {
    return FastPath.ofLong(
        call.child(),
        0,
        (bits, out) -> Results.real(out, function.applyAsDouble(Double.longBitsToDouble(bits))));
  }

  private static FastPath logarithm(UnaryLogExpression call, DoubleUnaryOperator function) {
    double asymptote = call.yAsymptote();
    return FastPath.ofLong(
        call.child(),
        0,
        (bits, out) -> {
          double x = Double.longBitsToDouble(bits);
          return x <= asymptote ? Results.none(out) : Results.real(out, function.applyAsDouble(x));
        });
  }
}
