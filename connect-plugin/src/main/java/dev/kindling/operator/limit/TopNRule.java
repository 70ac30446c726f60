package dev.kindling.operator.limit;

import dev.kindling.operator.sort.Operands;
import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Scala;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;

/** Plans {@link TakeOrderedAndProjectExec}. */
public final class TopNRule implements OperatorRule<TakeOrderedAndProjectExec> {
  /** An estimate. Spark writes out and copies every row before it compares it. */
  private static final int GAIN = 40;

  @Override
  public Class<TakeOrderedAndProjectExec> target() {
    return TakeOrderedAndProjectExec.class;
  }

  @Override
  public Decision plan(TakeOrderedAndProjectExec node, RuleContext context) {
    if (node.limit() == 0) {
      return Decision.decline("the limit is 0");
    }
    return Operands.whyUnordered(Scala.list(node.sortOrder()))
        .map(Decision::decline)
        .orElseGet(() -> Decision.accept(context.over(new TopNOperator(node, context)), GAIN));
  }
}
