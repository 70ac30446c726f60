package dev.kindling.rowpath.slots;

import dev.kindling.support.Catalyst;
import dev.kindling.support.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.OffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.ScalarSubquery;

/** Puts an expression's constants in slots. */
public final class Slots {
  private Slots() {}

  /**
   * The same expression, but its generated source holds none of its constants. It needs no session,
   * so executors may call it. The result is for generating code: it is not {@code semanticEquals}
   * to the argument.
   */
  public static Expression in(Expression expression) {
    return in(expression, Slot.Form.SLOT);
  }

  /** Like {@link #in}, for an expression that must keep its canonical form. */
  static Expression inKey(Expression expression) {
    return in(expression, Slot.Form.LITERAL);
  }

  private static Expression in(Expression expression, Slot.Form form) {
    return switch (expression) {
      case Literal literal when Slot.suits(literal) -> new Slot(literal, form);
      case ScalarSubquery _ -> standIn(expression);
      // Others' expressions, such as Hive's functions, may look for literals among their children.
      case Expression other when !Catalyst.owns(other) -> expression;
      // A window looks for a literal in these two places, and generates no code from it.
      case SpecifiedWindowFrame frame when frame.frameType() instanceof RowFrame$ -> expression;
      case OffsetWindowFunction _ -> allButSecondChild(expression, form);
      // A copy would rename its buffers.
      case AggregateExpression aggregate when Catalyst.onlyMerges(aggregate) -> expression;
      default -> standIn(expression.mapChildren(child -> in(child, form)));
    };
  }

  /**
   * The stand-in for a node whose children are done, or the node itself where its own code holds no
   * constant.
   */
  static Expression standIn(Expression node) {
    return switch (node) {
      case ScalarSubquery subquery -> new SlotSubquery(subquery);
      case InSet in when SlotInSet.suits(in) -> new SlotInSet(in);
      case BinaryArithmetic e when SlotDivision.suits(e) -> new SlotDivision(e);
      default -> node;
    };
  }

  private static Expression allButSecondChild(Expression function, Slot.Form form) {
    List<Expression> children = new ArrayList<>(Scala.list(function.children()));
    children.replaceAll(child -> in(child, form));
    children.set(1, function.children().apply(1));
    return function.withNewChildren(Scala.seq(children));
  }
}
