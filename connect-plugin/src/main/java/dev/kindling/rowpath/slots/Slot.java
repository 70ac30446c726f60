package dev.kindling.rowpath.slots;

import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;
import org.apache.spark.sql.catalyst.rules.RuleId;
import org.apache.spark.sql.catalyst.trees.TreePatternBits;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.PartialFunction;
import scala.collection.immutable.Seq;

/** A literal that generated code reads from a field. */
public final class Slot extends StandIn {
  private static final long serialVersionUID = 1;

  /** What a slot is in canonical form. Either way, two slots differ where their values do. */
  public enum Form {
    /**
     * Its literal, so that keys, partitionings and orderings still match those of other operators.
     */
    LITERAL,
    /**
     * Itself, with a hash that leaves out the value. Spark writes common subexpressions in the
     * order of their hashes, so with the literal's a new value could reorder the source.
     */
    SLOT
  }

  private final Form form;

  public Slot(Literal original, Form form) {
    super(original);
    this.form = form;
  }

  /** Spark passes strings and decimals by reference itself: they are here for their hashes. */
  static boolean suits(Literal literal) {
    return literal.value() != null
        && (CodeGenerator.isPrimitiveType(literal.dataType())
            || literal.dataType() instanceof StringType
            || literal.dataType() instanceof DecimalType);
  }

  Object value() {
    return ((Literal) original).value();
  }

  @Override
  public ExprCode doGenCode(CodegenContext ctx, ExprCode ev) {
    if (!CodeGenerator.isPrimitiveType(dataType())) {
      return original.doGenCode(ctx, ev);
    }
    String field = GeneratedFields.of(ctx, CodeGenerator.javaType(dataType()), value());
    return ExprCode.forNonNullValue(JavaCode.global(field, dataType()));
  }

  @Override
  public Expression canonicalized() {
    return form == Form.LITERAL ? original : this;
  }

  /**
   * A rewrite from the leaves up finds the literal. Spark makes a plan's canonical form that way,
   * so it is the one without slots, and the same exchanges and subqueries are reused. Binding an
   * expression for code generation goes from the root down, and keeps the slot.
   */
  @Override
  public Expression transformUpWithPruning(
      Function1<TreePatternBits, Object> wanted,
      RuleId id,
      PartialFunction<Expression, Expression> rule) {
    return (Boolean) wanted.apply(this) ? original.transformUpWithPruning(wanted, id, rule) : this;
  }

  @Override
  public Seq<Object> otherCopyArgs() {
    return Scala.seq(List.of(form));
  }

  /** Stricter than a literal, which counts on its hash to tell 0.0 from -0.0. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Slot slot
        && dataType().equals(slot.dataType())
        && value().equals(slot.value());
  }

  @Override
  public int hashCode() {
    return dataType().hashCode();
  }
}
