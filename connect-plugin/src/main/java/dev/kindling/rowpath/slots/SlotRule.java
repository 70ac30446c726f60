package dev.kindling.rowpath.slots;

import dev.kindling.support.Catalyst;
import dev.kindling.support.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.execution.window.WindowExecBase;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/**
 * Puts the constants of Spark's operators in slots. It is the last rule before code generation, so
 * folding, pushdown, pruning and Kindling's own operators are all decided from plain literals.
 */
public final class SlotRule {
  private static final String SPARK = SparkPlan.class.getPackageName();

  private SlotRule() {}

  /** Call it after the transitions are in, and before the shuffles get Kindling's serializer. */
  public static SparkPlan rewrite(SparkPlan plan) {
    return rewrite(plan, true);
  }

  /** Only Spark's operators get a stand-in as a child: others may count on a child's class. */
  private static SparkPlan rewrite(SparkPlan plan, boolean underSpark) {
    boolean sparks = plan.getClass().getName().startsWith(SPARK);
    List<SparkPlan> children =
        Scala.list(plan.children()).stream().map(child -> rewrite(child, sparks)).toList();
    SparkPlan node = Catalyst.withChildren(plan, children);
    SparkPlan slotted = sparks ? withSlots(node, underSpark) : node;
    slotted.copyTagsFrom(plan);
    return slotted;
  }

  private static SparkPlan withSlots(SparkPlan plan, boolean underSpark) {
    return switch (plan) {
      case FilterExec _, ProjectExec _, BaseAggregateExec _, WindowExecBase _, EvalPythonExec _ ->
          plan.mapExpressions(
              isArrangedByConstant(plan.children().head()) ? Slots::inKey : Slots::in);
      case BaseJoinExec _,
          SortExec _,
          TakeOrderedAndProjectExec _,
          WindowGroupLimitExec _,
          ExpandExec _,
          GenerateExec _ ->
          plan.mapExpressions(Slots::inKey);
      case ShuffleExchangeExec e ->
          new ShuffleExchangeExec(
              withSlots(e.outputPartitioning()),
              e.child(),
              e.shuffleOrigin(),
              e.advisoryPartitionSize());
      case BroadcastExchangeExec e when e.mode() instanceof HashedRelationBroadcastMode mode -> {
        List<Expression> keys = Scala.list(mode.key()).stream().map(Slots::inKey).toList();
        yield new BroadcastExchangeExec(
            new HashedRelationBroadcastMode(Scala.seq(keys), mode.isNullAware()), e.child());
      }
      case LocalLimitExec _, GlobalLimitExec _ when underSpark -> new SlotLimit(plan);
      case RangeExec range when underSpark && SlotRange.suits(range) -> new SlotRange(range);
      default -> plan;
    };
  }

  private static Partitioning withSlots(Partitioning partitioning) {
    return switch (partitioning) {
      case HashPartitioning hash -> new SlotPartitioning(hash.expressions(), hash.numPartitions());
      case RangePartitioning range -> (Partitioning) range.mapChildren(Slots::inKey);
      default -> partitioning;
    };
  }

  /**
   * Above {@code i + 1} as a partitioning or an ordering, {@code i + 1 AS k} must still match it.
   */
  private static boolean isArrangedByConstant(SparkPlan plan) {
    return (plan.outputPartitioning() instanceof Expression keys
            && keys.exists(Expression::foldable))
        || plan.outputOrdering().exists(order -> order.exists(Expression::foldable));
  }
}
