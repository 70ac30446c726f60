package dev.kindling.expression;

import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** An expression that must run on a kernel. If it is declined, the query fails with the reason. */
public final class OnKernel extends Expression implements Serializable {
  private static final long serialVersionUID = 1;

  /** Few drivers ever see one, and the others need not search each plan's expressions. */
  private static final AtomicBoolean EVER_MADE = new AtomicBoolean();

  private final Expression child;

  public OnKernel(Expression child) {
    EVER_MADE.set(true);
    this.child = child;
  }

  public static boolean isIn(SparkPlan operator) {
    return EVER_MADE.get() && operator.expressions().exists(OnKernel::isIn);
  }

  public static boolean isIn(Expression root) {
    return root.exists(OnKernel.class::isInstance);
  }

  static Expression strip(Expression expression) {
    return !isIn(expression)
        ? expression
        : expression.transformUp(Scala.rule(e -> e instanceof OnKernel marked ? marked.child : e));
  }

  public static UnsupportedOperationException refusal(String reason) {
    return new UnsupportedOperationException(
        "An expression must run on a Kindling kernel, but cannot: " + reason);
  }

  @Override
  public Seq<Expression> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public boolean nullable() {
    return child.nullable();
  }

  @Override
  public DataType dataType() {
    return child.dataType();
  }

  @Override
  public boolean foldable() {
    return false;
  }

  /** Spark's optimiser evaluates expressions itself over literal rows and over partition values. */
  @Override
  public Object eval(InternalRow input) {
    throw refusal("its input is not read in columns");
  }

  @Override
  public ExprCode doGenCode(CodegenContext ctx, ExprCode ev) {
    throw refusal("its input is not read in columns");
  }

  @Override
  public String prettyName() {
    return "on_kernel";
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new OnKernel(children.head());
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return child;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof OnKernel;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OnKernel that && child.equals(that.child);
  }

  @Override
  public int hashCode() {
    return child.hashCode() + 1;
  }
}
