package dev.kindling.rowpath.slots;

import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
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
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.execution.window.WindowExecBase;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/**
 * Puts the constants of Spark's operators in slots. It is the last rule before code generation, so
 * folding, pushdown, pruning and Kindling's own operators are all decided from plain literals.
 *
 * <p>Adaptive execution plans the rest of a query over its finished stages, so an exchange never
 * holds a slot: it makes them when it runs. Any other operator takes slots only if its columns,
 * partitioning and ordering stay as they were.
 */
public final class SlotRule {
  private static final String SPARK = SparkPlan.class.getPackageName();

  private SlotRule() {}

  /** Call it after the transitions are in. */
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
          inExpressions(plan, Slot.Form.SLOT, Slot.Form.LITERAL);
      case BaseJoinExec _,
          SortExec _,
          TakeOrderedAndProjectExec _,
          WindowGroupLimitExec _,
          ExpandExec _,
          GenerateExec _ ->
          inExpressions(plan, Slot.Form.LITERAL);
      case BroadcastExchangeExec e when e.mode() instanceof HashedRelationBroadcastMode mode ->
          new BroadcastExchangeExec(
              new SlotBroadcastMode(mode.key(), mode.isNullAware()), e.child());
      case LocalLimitExec _, GlobalLimitExec _ when underSpark -> new SlotLimit(plan);
      case RangeExec range when underSpark && SlotRange.suits(range) -> new SlotRange(range);
      default -> plan;
    };
  }

  /** The operator with slots of the first form that no other operator can notice, or with none. */
  @SuppressWarnings("ReferenceEquality") // Catalyst returns the same node if nothing changed.
  private static SparkPlan inExpressions(SparkPlan plan, Slot.Form... forms) {
    for (Slot.Form form : forms) {
      SparkPlan slotted = plan.mapExpressions(expression -> Slots.in(expression, form));
      if (slotted == plan || promisesTheSame(slotted, plan)) {
        return slotted;
      }
    }
    return plan;
  }

  /**
   * Spark compares partitionings with {@code equals}, even while a query runs (a union does), and
   * orderings by their canonical forms.
   */
  private static boolean promisesTheSame(SparkPlan slotted, SparkPlan plan) {
    if (!slotted.output().equals(plan.output())) {
      return false;
    }
    // A projection is slow to work these out, and a slot is never a column by another name.
    if (plan instanceof ProjectExec project && isLaidOutByColumns(project.child())) {
      return true;
    }
    return slotted.outputPartitioning().equals(plan.outputPartitioning())
        && slotted
            .outputOrdering()
            .corresponds(
                plan.outputOrdering(),
                (ours, sparks) -> ours.canonicalized().equals(sparks.canonicalized()));
  }

  private static boolean isLaidOutByColumns(SparkPlan plan) {
    return (!(plan.outputPartitioning() instanceof Expression keys) || isOnlyColumns(keys))
        && plan.outputOrdering().forall(SlotRule::isOnlyColumns);
  }

  private static boolean isOnlyColumns(Expression keys) {
    return keys instanceof Attribute
        || ((keys instanceof Partitioning || keys instanceof SortOrder)
            && keys.children().forall(SlotRule::isOnlyColumns));
  }
}
