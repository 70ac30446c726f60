package dev.kindling.rowpath.slots;

import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.execution.ScalarSubquery;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A scalar subquery whose result is a slot. Spark writes the result into the source. */
public final class SlotSubquery extends StandIn {
  private static final long serialVersionUID = 1;

  public SlotSubquery(ScalarSubquery original) {
    super(original);
  }

  @Override
  public ExprCode doGenCode(CodegenContext ctx, ExprCode ev) {
    return Slots.in(((ScalarSubquery) original).toLiteral()).doGenCode(ctx, ev);
  }

  /** The subquery stays in the tree, where its operator looks for it to run it. */
  @Override
  public Seq<Expression> children() {
    return Scala.seq(List.of(original));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return Slots.standIn(children.head());
  }
}
