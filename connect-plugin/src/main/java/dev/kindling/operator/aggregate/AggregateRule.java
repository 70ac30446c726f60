package dev.kindling.operator.aggregate;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;

/** Plans one of Spark's three aggregate operators. All become the same hash aggregate. */
public final class AggregateRule<T extends SparkPlan> implements OperatorRule<T> {
  private final Class<T> target;

  public AggregateRule(Class<T> target) {
    this.target = target;
  }

  @Override
  public Class<T> target() {
    return target;
  }

  @Override
  public Decision plan(T node, RuleContext context) {
    return new AggregatePlanner((BaseAggregateExec) node, context).plan();
  }
}
