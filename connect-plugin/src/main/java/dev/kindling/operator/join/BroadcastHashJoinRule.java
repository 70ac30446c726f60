package dev.kindling.operator.join;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;

/** Probes a broadcast table with batches. */
public final class BroadcastHashJoinRule implements OperatorRule<BroadcastHashJoinExec> {
  @Override
  public Class<BroadcastHashJoinExec> target() {
    return BroadcastHashJoinExec.class;
  }

  @Override
  public Decision plan(BroadcastHashJoinExec node, RuleContext context) {
    return BroadcastJoinOperator.plan(node, Side.of(node.buildSide()), context);
  }
}
