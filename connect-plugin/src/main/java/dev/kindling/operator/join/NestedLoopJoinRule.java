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
    return JoinKind.of(node.joinType()).streams(build.other())
        ? BroadcastJoinOperator.plan(node, build, context)
        : Decision.decline(
            "it has no equal keys, and must tell which broadcast rows found a match");
  }
}
