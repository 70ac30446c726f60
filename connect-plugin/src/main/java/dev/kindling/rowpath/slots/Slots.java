package dev.kindling.rowpath.slots;

import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.OffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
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

  /**
   * The same partitioning, for a shuffle to compute its partition ids with. No plan may hold it.
   */
  public static Partitioning inKeys(Partitioning partitioning) {
    return switch (partitioning) {
      case HashPartitioning hash -> new SlotPartitioning(hash.expressions(), hash.numPartitions());
      case RangePartitioning range -> (Partitioning) range.mapChildren(Slots::in);
      default -> partitioning;
    };
  }

  static Expression in(Expression expression, Slot.Form form) {
    return switch (expression) {
      case Literal literal when Slot.suits(literal) -> new Slot(literal, form);
      case ScalarSubquery _ -> standIn(expression);
      case OriginHolder _ -> inChildren(expression, form);
      // Others' expressions, such as Hive's functions, may look for literals among their children.
      case Expression other when !Catalyst.owns(other) -> expression;
      // A window looks for a literal in these two places, and generates no code from it.
      case SpecifiedWindowFrame frame when frame.frameType() instanceof RowFrame$ -> expression;
      case OffsetWindowFunction _ -> allButSecondChild(expression, form);
      // A copy would rename its buffers.
      case AggregateExpression aggregate when Catalyst.onlyMerges(aggregate) -> expression;
      default -> standIn(inChildren(expression, form));
    };
  }

  /**
   * Some nodes find their type or nullability by looking for a literal: {@code CASE} is not null if
   * it has a {@code WHEN true}. A child that is looked at so keeps its literals.
   */
  private static Expression inChildren(Expression node, Slot.Form form) {
    List<Expression> plain = List.copyOf(Scala.list(node.children()));
    List<Expression> slotted = plain.stream().map(child -> in(child, form)).toList();
    Expression all = node.withNewChildren(Scala.seq(slotted));
    if (isTypedAlike(all, node)) {
      return all;
    }
    List<Expression> children = new ArrayList<>(plain);
    for (int i = 0; i < children.size(); i++) {
      children.set(i, slotted.get(i));
      if (!isTypedAlike(node.withNewChildren(Scala.seq(children)), node)) {
        children.set(i, plain.get(i));
      }
    }
    return node.withNewChildren(Scala.seq(children));
  }

  /** The parts of a window's definition have no value, and throw when asked for their type. */
  @SuppressWarnings("ReferenceEquality") // Catalyst returns the same node if nothing changed.
  private static boolean isTypedAlike(Expression copy, Expression node) {
    return copy == node
        || node instanceof WindowSpecDefinition
        || node instanceof WindowFrame
        || (copy.nullable() == node.nullable() && copy.dataType().equals(node.dataType()));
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
