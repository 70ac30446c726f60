package dev.kindling.operator.project;

import dev.kindling.expression.Conjuncts;
import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FilterExec;

/** Plans a filter. */
public final class FilterRule implements OperatorRule<FilterExec> {
  @Override
  public Class<FilterExec> target() {
    return FilterExec.class;
  }

  @Override
  public Decision plan(FilterExec filter, RuleContext context) {
    List<Expression> conjuncts =
        Conjuncts.areTestedInTurn(filter, context.conf())
            ? Conjuncts.inOrder(filter)
            : Conjuncts.asOne(filter.condition());
    return ProjectOperator.plan(
        filter, context.fusedResults(conjuncts, Scala.list(filter.output())), context);
  }
}
