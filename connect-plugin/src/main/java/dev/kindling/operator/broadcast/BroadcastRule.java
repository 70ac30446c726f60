package dev.kindling.operator.broadcast;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.IdentityBroadcastMode$;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode;

/** Broadcasts batches in place of Spark's relation. */
public final class BroadcastRule implements OperatorRule<BroadcastExchangeExec> {
  /** Spark writes each row out, compresses it, reads it back, and copies it into its relation. */
  private static final int GAIN = 60;

  @Override
  public Class<BroadcastExchangeExec> target() {
    return BroadcastExchangeExec.class;
  }

  @Override
  public Decision plan(BroadcastExchangeExec node, RuleContext context) {
    List<Attribute> input = List.copyOf(Scala.list(node.child().output()));
    List<Expression> keys = List.of();
    if (node.mode() instanceof HashedRelationBroadcastMode hashed) {
      keys = Scala.list(hashed.key()).stream().map(key -> unbound(key, input)).toList();
    } else if (!(node.mode() instanceof IdentityBroadcastMode$)) {
      return Decision.decline("its rows are broadcast in a form that is not Spark's own");
    }
    if (!keys.stream().allMatch(Catalyst::needsNoSetUp)) {
      return Decision.decline("a join key holds a subquery, or is not deterministic");
    }
    String obstacle = JoinKeys.obstacle(keys);
    if (obstacle != null) {
      return Decision.decline(obstacle);
    }
    JoinKeys joinKeys = JoinKeys.of(input, keys, context);
    return Decision.accept(
        new KindlingBroadcastExchange(node.mode(), context.input(0), joinKeys), GAIN);
  }

  private static Expression unbound(Expression key, List<Attribute> input) {
    return key.transformUp(
        Scala.rule(e -> e instanceof BoundReference column ? input.get(column.ordinal()) : e));
  }
}
