package dev.kindling.operator.window;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import org.apache.spark.sql.execution.window.WindowExec;

/** Plans {@link WindowExec}. */
public final class WindowRule implements OperatorRule<WindowExec> {
  /** An estimate. Spark copies each row into a buffer, and runs several projections for it. */
  private static final int GAIN = 100;

  @Override
  public Class<WindowExec> target() {
    return WindowExec.class;
  }

  @Override
  public Decision plan(WindowExec node, RuleContext context) {
    // A task may need Spark's evaluator, to which the expressions go as they are.
    if (!node.expressions().forall(Catalyst::needsNoSetUp)) {
      return Decision.decline("a subquery within a window function is not supported");
    }
    try {
      return Decision.accept(context.over(new WindowOperator(node, context)), GAIN);
    } catch (UnsupportedWindowException e) {
      return Decision.decline(e.reason());
    }
  }
}
