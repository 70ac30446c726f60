package dev.kindling.operator.exchange;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Scala;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.KeyedPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Replaces Spark's own shuffle. Another plugin's subclass may do anything, and is left alone. */
public final class ShuffleExchangeRule implements OperatorRule<ShuffleExchangeExec> {
  /** Spark hashes, checksums, frames and compresses each row, and reads it back in the same way. */
  private static final int GAIN_PER_ROW = 60;

  private static final int GAIN_PER_COLUMN = 6;

  @Override
  public Class<ShuffleExchangeExec> target() {
    return ShuffleExchangeExec.class;
  }

  @Override
  public Decision plan(ShuffleExchangeExec node, RuleContext context) {
    if (node.getClass() != ShuffleExchangeExec.class) {
      return Decision.decline("the shuffle belongs to another plugin");
    }
    Partitioning partitioning = node.outputPartitioning();
    if (partitioning instanceof Expression keys
        && keys.containsPattern(TreePattern.PLAN_EXPRESSION())) {
      return Decision.decline("the shuffle's key holds a subquery");
    }
    if (partitioning instanceof KeyedPartitioning) {
      return Decision.decline("the shuffle follows a table's storage partitions");
    }
    ShuffleKeys keys = ShuffleKeys.of(partitioning, Scala.list(node.child().output()), context);
    if (keys == null) {
      return Decision.decline("the shuffle is partitioned by " + partitioning);
    }
    SparkPlan exchange =
        KindlingShuffleExchange.of(
            partitioning,
            context.input(0),
            node.shuffleOrigin(),
            node.advisoryPartitionSize(),
            keys);
    exchange.copyTagsFrom(node);
    return Decision.accept(exchange, GAIN_PER_ROW + GAIN_PER_COLUMN * node.output().size());
  }
}
