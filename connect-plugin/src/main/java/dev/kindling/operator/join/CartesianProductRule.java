package dev.kindling.operator.join;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import org.apache.spark.sql.execution.joins.CartesianProductExec;

/** Runs a product as a join with no keys, on each pair of partitions. */
public final class CartesianProductRule implements OperatorRule<CartesianProductExec> {
  /** Spark's product is outside generated stages, and writes out every pair. */
  private static final int GAIN = 30;

  @Override
  public Class<CartesianProductExec> target() {
    return CartesianProductExec.class;
  }

  @Override
  public Decision plan(CartesianProductExec node, RuleContext context) {
    return Decision.accept(
        context.over(new ShuffledJoinOperator(node, context, Side.RIGHT, true)), GAIN);
  }
}
