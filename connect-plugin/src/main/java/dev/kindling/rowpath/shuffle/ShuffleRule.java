package dev.kindling.rowpath.shuffle;

import dev.kindling.spark.BaseExchange;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Gives Spark's shuffles Kindling's serializer. Another plugin's shuffles are left alone. */
public final class ShuffleRule {
  private ShuffleRule() {}

  public static SparkPlan rewrite(SparkPlan plan) {
    SparkPlan node =
        Catalyst.withChildren(
            plan, Scala.list(plan.children()).stream().map(ShuffleRule::rewrite).toList());
    if (!(node instanceof ShuffleExchangeExec e)
        || e.getClass() != ShuffleExchangeExec.class
        || BaseExchange.isPipelined(e)) {
      return node;
    }
    SparkPlan exchange =
        RowExchange.of(
            e.outputPartitioning(), e.child(), e.shuffleOrigin(), e.advisoryPartitionSize());
    exchange.copyTagsFrom(node);
    return exchange;
  }
}
