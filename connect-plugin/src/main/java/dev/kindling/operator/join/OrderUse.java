package dev.kindling.operator.join;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.collection.immutable.Seq;

/** What becomes of the order in which a sort-merge join gives its rows. */
enum OrderUse {
  NONE,
  /** Only a sort-merge join above needs it, and will not if it is hashed too. */
  MERGE,
  /** An operator needs it, or the query's result shows it. */
  READ;

  static OrderUse of(SortMergeJoinExec join, List<SparkPlan> ancestors) {
    if (join.outputOrdering().isEmpty()) {
      return NONE;
    }
    OrderUse use = NONE;
    SparkPlan child = join;
    for (SparkPlan parent : ancestors) {
      if (SortMarks.replacesSort(join, child) || !Ancestors.isChild(child, parent)) {
        return READ;
      }
      if (parent instanceof SortMergeJoinExec above) {
        use = MERGE;
        JoinKind kind = JoinKind.of(above.joinType());
        if (kind == JoinKind.FULL_OUTER
            || Ancestors.sideOf(child, parent) != kind.streamedBySortMerge()) {
          return use;
        }
      } else if (reads(parent)) {
        return READ;
      } else if (reorders(parent)) {
        return use;
      }
      child = parent;
    }
    return SortMarks.replacesSort(join, child) ? READ : use;
  }

  private static boolean reads(SparkPlan parent) {
    return switch (parent) {
      case TakeOrderedAndProjectExec top ->
          SortOrder.orderingSatisfies(top.child().outputOrdering(), top.sortOrder());
      // These pick rows by their positions.
      case LimitExec _, SampleExec _ -> true;
      default ->
          parent.requiredChildOrdering().exists(Seq::nonEmpty)
              || !parent.expressions().forall(Expression::deterministic);
    };
  }

  private static boolean reorders(SparkPlan parent) {
    return parent instanceof Exchange
        || parent instanceof SortExec
        || parent instanceof TakeOrderedAndProjectExec
        || parent instanceof BaseAggregateExec;
  }
}
