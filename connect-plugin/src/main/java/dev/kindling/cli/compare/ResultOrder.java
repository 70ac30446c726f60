package dev.kindling.cli.compare;

import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.Star;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedHaving;
import org.apache.spark.sql.catalyst.analysis.UnresolvedOrdinal;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;

/**
 * What a query's outermost clauses fix about its rows.
 *
 * @param sortedBy the columns of its {@code ORDER BY}, up to the first key that it does not return
 * @param hiddenKeys how many keys that leaves out
 * @param limit its {@code LIMIT}, or -1 if it has none that is a number
 */
public record ResultOrder(List<Integer> sortedBy, int hiddenKeys, int limit, boolean hasOffset) {
  /** Takes the query as the parser gives it, and the names of its result's columns. */
  public static ResultOrder of(LogicalPlan parsed, List<String> columns) {
    int limit = -1;
    boolean hasOffset = false;
    LogicalPlan plan = parsed;
    while (plan instanceof UnresolvedWith
        || plan instanceof GlobalLimit
        || plan instanceof LocalLimit
        || plan instanceof Offset) {
      hasOffset |= plan instanceof Offset;
      if (limit < 0
          && plan instanceof LocalLimit cut
          && cut.limitExpr() instanceof Literal literal
          && literal.value() instanceof Integer rows) {
        limit = rows;
      }
      plan = plan.children().head();
    }
    if (!(plan instanceof Sort sort && sort.global())) {
      return new ResultOrder(List.of(), 0, limit, hasOffset);
    }
    List<Expression> selected = selectList(sort.child());
    List<Integer> keys =
        Scala.list(sort.order()).stream()
            .map(key -> position(key.child(), selected, columns))
            .takeWhile(position -> position >= 0)
            .toList();
    return new ResultOrder(keys, sort.order().size() - keys.size(), limit, hasOffset);
  }

  boolean isSorted() {
    return !sortedBy.isEmpty() || hiddenKeys > 0;
  }

  /** Without aliases. Empty if a star keeps the positions from being known. */
  private static List<Expression> selectList(LogicalPlan plan) {
    return switch (plan) {
      case Project project -> withoutAliases(Scala.list(project.projectList()));
      case Aggregate aggregate -> withoutAliases(Scala.list(aggregate.aggregateExpressions()));
      case UnresolvedHaving _, Distinct _ -> selectList(plan.children().head());
      default -> List.of();
    };
  }

  private static List<Expression> withoutAliases(List<NamedExpression> items) {
    return items.stream().anyMatch(Star.class::isInstance)
        ? List.of()
        : items.stream()
            .map(item -> item instanceof UnaryExpression alias ? alias.child() : (Expression) item)
            .toList();
  }

  private static int position(Expression key, List<Expression> selected, List<String> columns) {
    if (key instanceof UnresolvedOrdinal ordinal) {
      return ordinal.ordinal() - 1;
    }
    if (key instanceof UnresolvedAttribute column && column.nameParts().size() == 1) {
      for (int at = 0; at < columns.size(); at++) {
        if (columns.get(at).equalsIgnoreCase(column.nameParts().head())) {
          return at;
        }
      }
    }
    return selected.indexOf(key);
  }
}
