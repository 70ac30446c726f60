package dev.kindling.rowpath.slots;

import java.math.BigInteger;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.IntegralType;

/**
 * {@code div}, {@code %} and {@code pmod} by a whole constant, as a multiplication. The JIT does
 * that for a constant in the code, but would divide by a field.
 */
public final class SlotDivision extends StandIn {
  private static final long serialVersionUID = 1;

  public SlotDivision(BinaryArithmetic original) {
    super(original);
  }

  /** A divisor that can raise, 0 or -1 under {@code div}, keeps Spark's checks as a plain slot. */
  static boolean suits(BinaryArithmetic e) {
    return switch (e) {
      case IntegralDivide _ -> divisor(e) != 0 && divisor(e) != -1;
      case Remainder _, Pmod _ -> divisor(e) != 0;
      default -> false;
    };
  }

  /** The divisor, or 0 unless it is a whole constant. */
  private static long divisor(Expression e) {
    return e.children().last() instanceof Slot slot
            && slot.dataType() instanceof IntegralType
            && slot.value() instanceof Number number
        ? number.longValue()
        : 0;
  }

  @Override
  public ExprCode doGenCode(CodegenContext ctx, ExprCode ev) {
    return nullSafe(ctx, ev, input -> compute(ctx, input, ev));
  }

  private String compute(CodegenContext ctx, String input, ExprCode ev) {
    long divisor = divisor(original);
    String quotient = quotientByMagnitude(ctx, input, divisor);
    if (original instanceof IntegralDivide) {
      String sign = GeneratedFields.of(ctx, "long", divisor >> 63);
      return "%1$s = (%2$s ^ %3$s) - %3$s;".formatted(ev.value(), quotient, sign);
    }
    String type = CodeGenerator.javaType(dataType());
    String magnitude = GeneratedFields.of(ctx, "long", divisor < 0 ? -divisor : divisor);
    String rest =
        "%s = (%s) (%s - %s * %s);".formatted(ev.value(), type, input, quotient, magnitude);
    if (original instanceof Remainder) {
      return rest;
    }
    // pmod turns a negative rest r into (r + d) % d, which for a positive d is r + d.
    return rest
        + "if (%1$s < 0) %1$s = (%2$s) (%3$s > 0 ? %1$s + %3$s : (%1$s + %3$s) %% %3$s);"
            .formatted(ev.value(), type, children().last().genCode(ctx).value());
  }

  /**
   * The source of {@code n / |d|}, by Granlund and Montgomery's "Division by Invariant Integers
   * using Multiplication". It holds for every long {@code n} and every {@code d} but 0.
   *
   * <p>With {@code l = max(ceil(log2 |d|), 1)}, the multiplier {@code 2^(63 + l) / |d| + 1} is too
   * large for a signed long, and is held less 2^64. Adding {@code n} to the product makes that
   * good.
   */
  private static String quotientByMagnitude(CodegenContext ctx, String n, long divisor) {
    BigInteger magnitude = BigInteger.valueOf(divisor).abs();
    int bits = Math.max(magnitude.subtract(BigInteger.ONE).bitLength(), 1);
    long multiplier = BigInteger.ONE.shiftLeft(63 + bits).divide(magnitude).longValue() + 1;
    return "(((java.lang.Math.multiplyHigh(%2$s, %1$s) + %1$s) >> %3$s) - (%1$s >> 63))"
        .formatted(
            "((long) " + n + ")",
            GeneratedFields.of(ctx, "long", multiplier),
            GeneratedFields.of(ctx, "int", bits - 1));
  }
}
