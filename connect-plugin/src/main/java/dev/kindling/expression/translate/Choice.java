package dev.kindling.expression.translate;

import dev.kindling.expression.derived.Leaf;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;
import scala.Tuple2;

/**
 * A string as one of some leaves, so that a kernel has only to compute which.
 *
 * @param index the string's expression with each leaf's position in place of the leaf
 */
public record Choice(Expression index, List<Leaf> leaves) {
  static Choice of(Expression string, Translator in) {
    List<Leaf> leaves = new ArrayList<>();
    return new Choice(number(string, leaves, in), List.copyOf(leaves));
  }

  private static Expression number(Expression string, List<Leaf> leaves, Translator in) {
    return switch (string) {
      case If e ->
          new If(
              e.predicate(), number(e.trueValue(), leaves, in), number(e.falseValue(), leaves, in));
      case CaseWhen e -> {
        List<Tuple2<Expression, Expression>> branches = new ArrayList<>();
        for (var branch : Scala.list(e.branches())) {
          branches.add(new Tuple2<>(branch._1(), number(branch._2(), leaves, in)));
        }
        yield new CaseWhen(
            Scala.seq(branches), e.elseValue().map(last -> number(last, leaves, in)));
      }
      case Coalesce e -> {
        List<Tuple2<Expression, Expression>> branches = new ArrayList<>();
        for (Expression each : Scala.list(e.children())) {
          branches.add(new Tuple2<>(new IsNotNull(each), number(each, leaves, in)));
        }
        yield new CaseWhen(Scala.seq(branches), Option.empty());
      }
      default -> {
        leaves.add(Strings.leaf(string, in));
        yield new Literal(leaves.size() - 1, DataTypes.IntegerType);
      }
    };
  }
}
