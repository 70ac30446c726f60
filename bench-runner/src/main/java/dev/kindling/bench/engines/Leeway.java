package dev.kindling.bench.engines;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.Star;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedHaving;
import org.apache.spark.sql.catalyst.analysis.UnresolvedOrdinal;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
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
 * How far two right answers to a query may differ, as its text shows.
 *
 * @param sortedBy the columns of its {@code ORDER BY}, up to the first key that it does not return
 * @param limit the number of rows at which a limit may have cut through a tie, or -1
 * @param sumsFloats whether a floating value may be a sum, whose rounding depends on its order
 */
record Leeway(List<Integer> sortedBy, int limit, boolean sumsFloats) {
  private static final Pattern SUM =
      Pattern.compile("(?i)\\b(sum|avg|stddev\\w*|var\\w*|covar\\w*|corr)\\s*\\(");

  static Leeway of(String sql, List<String> columns) {
    boolean sums = SUM.matcher(sql).find();
    int limit = -1;
    LogicalPlan plan = new CatalystSqlParser().parsePlan(sql);
    while (plan instanceof UnresolvedWith
        || plan instanceof GlobalLimit
        || plan instanceof LocalLimit
        || plan instanceof Offset) {
      if (plan instanceof LocalLimit cut
          && cut.limitExpr() instanceof Literal literal
          && literal.value() instanceof Integer rows) {
        limit = rows;
      }
      plan = plan.children().head();
    }
    if (!(plan instanceof Sort sort && sort.global())) {
      return new Leeway(List.of(), -1, sums);
    }
    List<NamedExpression> selected = selectList(sort.child());
    List<Integer> keys =
        asJava(sort.order()).stream()
            .map(key -> position(key, selected, columns))
            .takeWhile(position -> position >= 0)
            .toList();
    return new Leeway(keys, keys.size() == sort.order().size() ? limit : -1, sums);
  }

  private static List<NamedExpression> selectList(LogicalPlan plan) {
    List<NamedExpression> items =
        switch (plan) {
          case Project project -> asJava(project.projectList());
          case Aggregate aggregate -> asJava(aggregate.aggregateExpressions());
          case UnresolvedHaving _, Distinct _ -> selectList(plan.children().head());
          default -> List.of();
        };
    return items.stream().anyMatch(Star.class::isInstance) ? List.of() : items;
  }

  private static int position(SortOrder key, List<NamedExpression> selected, List<String> columns) {
    if (key.child() instanceof UnresolvedOrdinal ordinal) {
      return ordinal.ordinal() - 1;
    }
    IntStream named =
        IntStream.range(0, columns.size())
            .filter(
                at ->
                    key.child() instanceof UnresolvedAttribute column
                        && column.name().equalsIgnoreCase(columns.get(at)));
    IntStream repeated =
        IntStream.range(0, selected.size())
            .filter(at -> withoutAlias(selected.get(at)).equals(key.child()));
    return IntStream.concat(named, repeated).findFirst().orElse(-1);
  }

  private static Expression withoutAlias(NamedExpression item) {
    return item instanceof UnaryExpression alias ? alias.child() : (Expression) item;
  }
}
