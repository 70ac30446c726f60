package dev.kindling.operator.limit;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import org.apache.spark.sql.execution.GlobalLimitExec;

/** Plans {@link GlobalLimitExec}. */
public final class GlobalLimitRule implements OperatorRule<GlobalLimitExec> {
  @Override
  public Class<GlobalLimitExec> target() {
    return GlobalLimitExec.class;
  }

  @Override
  public Decision plan(GlobalLimitExec node, RuleContext context) {
    return Decision.accept(
        context.over(new LimitOperator(node, "KindlingGlobalLimit", node.offset(), node.limit())),
        LimitOperator.GAIN);
  }
}
