package dev.kindling.operator.limit;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import org.apache.spark.sql.execution.LocalLimitExec;

/** Plans {@link LocalLimitExec}. */
public final class LocalLimitRule implements OperatorRule<LocalLimitExec> {
  @Override
  public Class<LocalLimitExec> target() {
    return LocalLimitExec.class;
  }

  @Override
  public Decision plan(LocalLimitExec node, RuleContext context) {
    return Decision.accept(
        context.over(new LimitOperator(node, "KindlingLocalLimit", 0, node.limit())),
        LimitOperator.GAIN);
  }
}
