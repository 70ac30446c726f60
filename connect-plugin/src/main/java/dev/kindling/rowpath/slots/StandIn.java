package dev.kindling.rowpath.slots;

import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Generates other code for one of Spark's expressions and leaves all else to it: the value, the
 * text and the canonical form, which decides what is reused. It is no subclass because javac cannot
 * extend Catalyst's leaf, unary or binary nodes. Subclasses are public for Catalyst's reflection.
 */
abstract sealed class StandIn extends Expression implements Serializable
    permits OriginHolder, Slot, SlotDivision, SlotInSet, SlotSubquery {
  private static final long serialVersionUID = 1;

  final Expression original;

  StandIn(Expression original) {
    this.original = original;
  }

  /**
   * The code of a function of the first child that is null where the child is.
   *
   * @param compute from the source of the child's value to the statements that set {@code ev}
   */
  final ExprCode nullSafe(CodegenContext ctx, ExprCode ev, UnaryOperator<String> compute) {
    ExprCode input = children().head().genCode(ctx);
    String text =
        """

        boolean %1$s = %2$s;
        %3$s %4$s = %5$s;
        if (!%1$s) {
          %6$s
        }
        """
            .formatted(
                ev.isNull(),
                input.isNull(),
                CodeGenerator.javaType(dataType()),
                ev.value(),
                CodeGenerator.defaultValue(dataType(), false),
                compute.apply(input.value().code()));
    var code = new CodeBlock(Scala.seq(List.of("", text)), Scala.seq(List.of(input.code())));
    return new ExprCode(code, ev.isNull(), ev.value());
  }

  @Override
  public Seq<Expression> children() {
    return original.children();
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    // The origin is the place in the query that an error message quotes.
    Expression copy =
        CurrentOrigin.withOrigin(
            original.origin(), () -> original.withNewChildrenInternal(children));
    copy.copyTagsFrom(original);
    return Slots.standIn(copy);
  }

  @Override
  public Expression canonicalized() {
    return original.canonicalized();
  }

  /**
   * Subexpression elimination finds equal nodes by this hash, and passes over only Spark's own
   * leaves. Were two slots found equal, the source would depend on whether their values coincide.
   */
  @Override
  public int semanticHash() {
    return original.children().isEmpty()
        ? ThreadLocalRandom.current().nextInt()
        : original.semanticHash();
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    return original.eval(row);
  }

  @Override
  public DataType dataType() {
    return original.dataType();
  }

  @Override
  public boolean nullable() {
    return original.nullable();
  }

  @Override
  public boolean nullIntolerant() {
    return original.nullIntolerant();
  }

  @Override
  public boolean foldable() {
    return original.foldable();
  }

  @Override
  public String sql() {
    return original.sql();
  }

  @Override
  public String simpleString(int maxFields) {
    return original.simpleString(maxFields);
  }

  @Override
  public String toString() {
    return original.toString();
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return original;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof StandIn;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StandIn standIn && original.equals(standIn.original);
  }

  @Override
  public int hashCode() {
    return original.hashCode();
  }
}
