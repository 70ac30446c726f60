package dev.kindling.rowpath.slots;

import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IntervalDivide;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.catalyst.trees.Origin;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Carries a node's origin, the place in the query that its errors quote, to the executors. Catalyst
 * does not serialize origins. Most nodes that raise keep a copy of their own, but the divisions of
 * an interval count on their code being generated on the driver.
 */
public final class OriginHolder extends StandIn {
  private static final long serialVersionUID = 1;

  private final Origin place;

  public OriginHolder(Expression original, Origin place) {
    super(original);
    this.place = place;
  }

  /** Call it on the driver, for an expression whose code an executor will generate. */
  public static Expression in(Expression expression) {
    Expression node = expression.mapChildren(OriginHolder::in);
    return node instanceof IntervalDivide ? new OriginHolder(node, node.origin()) : node;
  }

  private Expression located(IndexedSeq<Expression> children) {
    Expression copy =
        CurrentOrigin.withOrigin(place, () -> original.withNewChildrenInternal(children));
    copy.copyTagsFrom(original);
    return copy;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new OriginHolder(located(children), place);
  }

  @Override
  public ExprCode doGenCode(CodegenContext ctx, ExprCode ev) {
    return located(children().toIndexedSeq()).doGenCode(ctx, ev);
  }

  @Override
  public Seq<Object> otherCopyArgs() {
    return Scala.seq(List.of(place));
  }
}
