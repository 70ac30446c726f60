package dev.kindling.operator.join;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;

/** Runs a nested-loop join as a broadcast join with no keys. */
public final class NestedLoopJoinRule implements OperatorRule<BroadcastNestedLoopJoinExec> {
  @Override
  public Class<BroadcastNestedLoopJoinExec> target() {
    return BroadcastNestedLoopJoinExec.class;
  }

  @Override
  public Decision plan(BroadcastNestedLoopJoinExec node, RuleContext context) {
    Side build = Side.of(node.buildSide());
    JoinKind kind = JoinKind.of(node.joinType());
    return kind.givesPairs() || build == Side.RIGHT || node.condition().isDefined()
        ? BroadcastJoinOperator.plan(node, build, context)
        : Decision.decline("it has no condition, so Spark reads only one row of its larger side");
  }
}
