package dev.kindling.shuffle;

import dev.kindling.support.Catalyst;
import dev.kindling.support.Mode;
import dev.kindling.support.Scala;
import dev.kindling.support.Settings;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Gives Spark's shuffles Kindling's serializer. Another plugin's shuffles are left alone. */
public final class ShuffleRule extends ColumnarRule {
  @Override
  public Rule<SparkPlan> postColumnarTransitions() {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return Settings.mode(conf()) == Mode.OFF ? plan : rewrite(plan);
      }
    };
  }

  private static SparkPlan rewrite(SparkPlan plan) {
    SparkPlan node =
        Catalyst.withChildren(
            plan, Scala.list(plan.children()).stream().map(ShuffleRule::rewrite).toList());
    if (!(node instanceof ShuffleExchangeExec e) || e.getClass() != ShuffleExchangeExec.class) {
      return node;
    }
    SparkPlan exchange =
        new RowExchange(
            e.outputPartitioning(), e.child(), e.shuffleOrigin(), e.advisoryPartitionSize());
    exchange.copyTagsFrom(node);
    return exchange;
  }
}
