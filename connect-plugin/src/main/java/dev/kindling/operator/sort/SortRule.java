package dev.kindling.operator.sort;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Scala;
import org.apache.spark.sql.execution.SortExec;

/** Plans {@link SortExec}. */
public final class SortRule implements OperatorRule<SortExec> {
  /** An estimate. Spark sorts pointers to rows, and reads both rows whenever their prefixes tie. */
  private static final int GAIN = 100;

  @Override
  public Class<SortExec> target() {
    return SortExec.class;
  }

  @Override
  public Decision plan(SortExec node, RuleContext context) {
    return Operands.whyUnordered(Scala.list(node.sortOrder()))
        .map(Decision::decline)
        .orElseGet(() -> Decision.accept(context.over(new SortOperator(node, context)), GAIN));
  }
}
