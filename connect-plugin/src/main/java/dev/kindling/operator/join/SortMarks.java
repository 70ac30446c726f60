package dev.kindling.operator.join;

import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.physical.OrderedDistribution;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.collection.immutable.Seq;

/**
 * Notes on each join the sort that the query has above it. Spark removes a sort that a sort-merge
 * join makes redundant, and leaves no trace of it in the physical plan. This plans nothing.
 */
public final class SortMarks extends SparkStrategy {
  /** Kept apart from the sort's node, which would keep its whole plan alive. */
  private record Mark(Seq<SortOrder> order, boolean global) implements Serializable {}

  /** Several, because the plans of a DataFrame that is sorted in two ways can share its nodes. */
  private static final TreeNodeTag<Set<Mark>> SORTS_ABOVE = new TreeNodeTag<>("kindling.sortAbove");

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (plan instanceof Sort sort) {
      mark(sort.child(), new Mark(sort.order(), sort.global()));
    }
    return Scala.seq(List.of());
  }

  /** Whether Spark has removed a sort above a join because this plan, at or above it, is sorted. */
  static boolean replacesSort(SortMergeJoinExec join, SparkPlan plan) {
    LogicalPlan logical = Scala.orNull(join.logicalLink());
    if (logical == null) {
      return true;
    }
    return marks(logical).stream().anyMatch(sort -> isSatisfied(sort, plan));
  }

  private static boolean isSatisfied(Mark sort, SparkPlan plan) {
    return SortOrder.orderingSatisfies(plan.outputOrdering(), sort.order())
        && (!sort.global()
            || plan.outputPartitioning().satisfies(new OrderedDistribution(sort.order())));
  }

  private static synchronized Set<Mark> marks(LogicalPlan join) {
    return join.getTagValue(SORTS_ABOVE).getOrElse(Set::of);
  }

  private static synchronized void add(LogicalPlan join, Mark sort) {
    Set<Mark> marks = new HashSet<>(marks(join));
    marks.add(sort);
    join.setTagValue(SORTS_ABOVE, marks);
  }

  private static void mark(LogicalPlan plan, Mark sort) {
    if (plan instanceof Join) {
      add(plan, sort);
    }
    // A hash aggregate has no order, and one that sorts asks for its child's order itself.
    if (!(plan instanceof Sort || plan instanceof Aggregate)) {
      Scala.list(plan.children()).forEach(child -> mark(child, sort));
    }
  }
}
