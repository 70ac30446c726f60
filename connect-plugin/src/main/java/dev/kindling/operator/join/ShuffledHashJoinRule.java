package dev.kindling.operator.join;

import dev.kindling.operator.broadcast.JoinKeys;
import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;

/** Builds on the side that Spark chose, so that the other keeps its order. */
public final class ShuffledHashJoinRule implements OperatorRule<ShuffledHashJoinExec> {
  /** Spark copies each build row into its map, and probes as it does in a broadcast join. */
  private static final int GAIN = 30;

  @Override
  public Class<ShuffledHashJoinExec> target() {
    return ShuffledHashJoinExec.class;
  }

  @Override
  public Decision plan(ShuffledHashJoinExec node, RuleContext context) {
    Side build = Side.of(node.buildSide());
    String obstacle = JoinKeys.obstacle(JoinPlan.keys(node, build));
    if (obstacle != null) {
      return Decision.decline(obstacle);
    }
    boolean inOrder = JoinKind.of(node.joinType()).streams(build.other());
    return Decision.accept(
        context.over(new ShuffledJoinOperator(node, context, build, inOrder)), GAIN);
  }
}
