package dev.kindling.operator.window;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/** Plans {@link WindowGroupLimitExec}. */
public final class GroupLimitRule implements OperatorRule<WindowGroupLimitExec> {
  /** An estimate. Spark projects each row's partition key, and copies the rows that it keeps. */
  private static final int GAIN = 20;

  @Override
  public Class<WindowGroupLimitExec> target() {
    return WindowGroupLimitExec.class;
  }

  @Override
  public Decision plan(WindowGroupLimitExec node, RuleContext context) {
    try {
      return Decision.accept(context.over(new GroupLimitOperator(node, context)), GAIN);
    } catch (UnsupportedWindowException e) {
      return Decision.decline(e.reason());
    }
  }
}
