package dev.kindling.operator.expand;

import dev.kindling.expression.BatchProcessor;
import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import scala.collection.immutable.Seq;

/** Plans {@link ExpandExec}. */
public final class ExpandRule implements OperatorRule<ExpandExec> {
  /** It hands each row on several times, and spares the operator above a transition for each. */
  private static final int GAIN_PER_PROJECTION = 2;

  @Override
  public Class<ExpandExec> target() {
    return ExpandExec.class;
  }

  @Override
  public Decision plan(ExpandExec node, RuleContext context) {
    Map<Expression, Integer> columns = new LinkedHashMap<>();
    List<List<Integer>> projections = new ArrayList<>();
    for (Seq<Expression> projection : Scala.list(node.projections())) {
      List<Integer> picked = new ArrayList<>();
      for (Expression value : Scala.list(projection)) {
        // A null may have a type of its own, and its vector needs the column's.
        DataType type = node.output().apply(picked.size()).dataType();
        Expression typed =
            value instanceof Literal literal && literal.value() == null
                ? new Literal(null, type)
                : value;
        picked.add(columns.computeIfAbsent(typed, _ -> columns.size()));
      }
      projections.add(List.copyOf(picked));
    }
    BatchProcessor values =
        context.projection(
            List.copyOf(Scala.list(node.child().output())), List.copyOf(columns.keySet()));
    var operator =
        new ExpandOperator(node, values, projections, !isOnlyGrouped(node, context.ancestors()));
    return Decision.accept(context.over(operator), GAIN_PER_PROJECTION * projections.size());
  }

  /**
   * Whether the rows go to an aggregate in which no group has rows of two projections. Each group
   * then gets its rows in the same order, however the projections are interleaved.
   */
  private static boolean isOnlyGrouped(ExpandExec node, List<SparkPlan> ancestors) {
    for (SparkPlan above : ancestors) {
      if (above instanceof BaseAggregateExec aggregate) {
        return separatesProjections(node, aggregate);
      }
      if (!(above instanceof FilterExec
              || above instanceof ProjectExec
              || above instanceof SortExec)
          || !above.expressions().forall(Expression::deterministic)
          || (above instanceof SortExec sort
              && !separatesProjections(
                  node, Scala.list(sort.sortOrder()).stream().map(SortOrder::child).toList()))) {
        return false;
      }
    }
    return false;
  }

  private static boolean separatesProjections(ExpandExec node, BaseAggregateExec aggregate) {
    return ((SparkPlan) aggregate).expressions().forall(Expression::deterministic)
        && separatesProjections(
            node,
            Scala.list(aggregate.groupingExpressions()).stream()
                .map(Expression.class::cast)
                .toList());
  }

  /**
   * Whether one of the keys is a column with another integer in each projection, as a grouping id
   * is.
   */
  private static boolean separatesProjections(ExpandExec node, List<Expression> keys) {
    List<Attribute> output = List.copyOf(Scala.list(node.output()));
    for (int column = 0; column < output.size(); column++) {
      if (output.get(column).dataType() instanceof IntegralType
          && keys.stream().anyMatch(output.get(column)::semanticEquals)) {
        Set<Expression> constants = new HashSet<>();
        for (Seq<Expression> projection : Scala.list(node.projections())) {
          if (projection.apply(column) instanceof Literal constant) {
            constants.add(constant);
          }
        }
        if (constants.size() == node.projections().size()) {
          return true;
        }
      }
    }
    return false;
  }
}
