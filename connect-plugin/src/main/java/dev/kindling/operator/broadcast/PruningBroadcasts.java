package dev.kindling.operator.broadcast;

import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.KindlingPlan;
import dev.kindling.exec.Transitions;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.InSubqueryExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SubqueryBroadcastExec;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;

/**
 * Without adaptive execution, Spark plans the broadcast of dynamic partition pruning apart from the
 * join's, out of the planner's sight, and later runs it once because the two are equal. When the
 * join's becomes Kindling's, the other must follow.
 */
public final class PruningBroadcasts {
  private PruningBroadcasts() {}

  /** A join's streamed side, with its scans pruned by an exchange that equals the join's. */
  public static SparkPlan share(SparkPlan streamed, KindlingBroadcastExchange exchange) {
    if (!streamed.containsPattern(TreePattern.DYNAMIC_PRUNING_EXPRESSION())) {
      return streamed;
    }
    if (streamed.children().isEmpty()) {
      return streamed.transformExpressionsUp(Scala.rule(e -> share(e, exchange)));
    }
    return Catalyst.withChildren(
        streamed,
        Scala.list(streamed.children()).stream().map(child -> share(child, exchange)).toList());
  }

  private static Expression share(Expression expression, KindlingBroadcastExchange exchange) {
    if (expression instanceof InSubqueryExec in
        && in.plan() instanceof SubqueryBroadcastExec subquery
        && subquery.child() instanceof BroadcastExchangeExec own
        && !(own instanceof KindlingPlan)) {
      SparkPlan twin = exchange.copy(own.mode(), inColumns(own.child()));
      if (twin.sameResult(exchange)) {
        return in.withNewPlan(subquery.withNewChildInternal(twin));
      }
    }
    return expression;
  }

  @SuppressWarnings("ReferenceEquality")
  private static SparkPlan inColumns(SparkPlan rows) {
    SparkPlan plan = rows;
    while (!plan.supportsColumnar()
        || plan instanceof WholeStageCodegenExec
        || plan instanceof InputAdapter) {
      SparkPlan inner =
          KindlingBroadcastExchange.unwrap(plan instanceof KindlingExec own ? own.asSpark() : plan);
      if (inner == plan) {
        return Transitions.toBatches(rows);
      }
      plan = inner;
    }
    return plan;
  }
}
