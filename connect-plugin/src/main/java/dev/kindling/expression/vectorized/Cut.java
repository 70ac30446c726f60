package dev.kindling.expression.vectorized;

import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.types.Metadata;

/**
 * The top of an expression, and the parts below it that other nodes compute as its arguments.
 *
 * @param top with a stand-in for each part
 */
record Cut<T extends Expression>(Expression top, List<Expression> parts, List<T> standIns) {
  /** For a function that reads its arguments from a row. */
  static Cut<BoundReference> forRow(Expression root, List<Expression> parts) {
    return of(root, parts, (part, i) -> new BoundReference(i, part.dataType(), part.nullable()));
  }

  /** For a processor that reads its arguments as columns. */
  static Cut<Attribute> forColumns(Expression root, List<Expression> parts) {
    List<Expression> distinct = parts.stream().distinct().toList();
    return of(root, distinct, (part, _) -> columnFor(part));
  }

  static Attribute columnFor(Expression part) {
    return part instanceof Attribute column
        ? column
        : new AttributeReference(
            "_",
            part.dataType(),
            part.nullable(),
            Metadata.empty(),
            NamedExpression.newExprId(),
            Scala.seq(List.of()));
  }

  /** The columns that it reads. */
  static List<Expression> columns(Expression root) {
    return root instanceof Attribute
        ? List.of(root)
        : Scala.list(root.children()).stream()
            .flatMap(child -> columns(child).stream())
            .distinct()
            .toList();
  }

  /** A constant stays in its place too: Spark's functions look for them among their children. */
  private static <T extends Expression> Cut<T> of(
      Expression root, List<Expression> parts, BiFunction<Expression, Integer, T> standIn) {
    List<T> standIns = new ArrayList<>();
    Map<Expression, Expression> replaced = new HashMap<>();
    for (Expression part : parts) {
      standIns.add(standIn.apply(part, standIns.size()));
      if (!(part instanceof Literal)) {
        replaced.putIfAbsent(part, standIns.getLast());
      }
    }
    return new Cut<>(
        root.mapChildren(
            child -> child.transformDown(Scala.rule(node -> replaced.getOrDefault(node, node)))),
        parts,
        standIns);
  }
}
