package dev.kindling.operator.join;

import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.Transitions;
import dev.kindling.operator.broadcast.JoinKeys;
import dev.kindling.operator.sort.Operands;
import dev.kindling.operator.sort.SortOperator;
import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.joins.HashJoin;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.jspecify.annotations.Nullable;

/** Runs a sort-merge join as a hash join, without the sorts that nothing else needs. */
public final class SortMergeJoinRule implements OperatorRule<SortMergeJoinExec> {
  /** Beside the sorts: Spark copies each buffered row, and compares keys one pair at a time. */
  private static final int GAIN = 60;

  /** On a sort that gives a hashed join's order back, for a sort-merge join above. */
  private static final TreeNodeTag<Boolean> FOR_MERGE = new TreeNodeTag<>("kindling.forMerge");

  @Override
  public Class<SortMergeJoinExec> target() {
    return SortMergeJoinExec.class;
  }

  @Override
  public Decision plan(SortMergeJoinExec node, RuleContext context) {
    String obstacle = JoinKeys.obstacle(JoinPlan.keys(node, Side.LEFT));
    if (obstacle != null) {
      return Decision.decline(obstacle);
    }
    OrderUse use = OrderUse.of(node, context.ancestors());
    if (use == OrderUse.MERGE
        && Operands.whyUnordered(Scala.list(node.outputOrdering())).isPresent()) {
      use = OrderUse.READ;
    }
    // Where the order is read, the streamed side keeps its sort. Sorting the join's output instead
    // would make all of it, where Spark may make only the few rows that a LIMIT asks for.
    Side sorted = use == OrderUse.READ ? JoinKind.of(node.joinType()).streamedBySortMerge() : null;
    List<SparkPlan> children = new ArrayList<>();
    for (Side side : Side.values()) {
      SparkPlan input = context.input(side.index());
      children.add(side == sorted ? input : unsorted(input, node.leftKeys().size()));
    }
    Side build = sorted != null ? sorted.other() : smaller(node);
    var join =
        new KindlingExec(new ShuffledJoinOperator(node, context, build, sorted != null), children);
    if (use != OrderUse.MERGE) {
      return Decision.accept(join, GAIN);
    }
    // The join above may yet stay in Spark. If it does not, it drops this sort.
    join.copyTagsFrom(node);
    SortExec sort = new SortExec(node.outputOrdering(), false, join, 0);
    sort.setTagValue(FOR_MERGE, true);
    return Decision.accept(new KindlingExec(new SortOperator(sort, context), List.of(join)), GAIN);
  }

  /** An input without the sort that is there only for the merge. */
  private static SparkPlan unsorted(SparkPlan input, int keys) {
    if (input instanceof KindlingExec own) {
      SparkPlan child = own.children().isEmpty() ? own : own.children().head();
      if (isByKeysAlone(own.asSpark(), keys)) {
        return child;
      }
      if (own.asSpark() instanceof RowToColumnarExec && isByKeysAlone(child, keys)) {
        return Transitions.toBatches(child.children().head());
      }
    }
    return withoutRestoredOrder(input);
  }

  private static boolean isByKeysAlone(SparkPlan plan, int keys) {
    return plan instanceof SortExec sort && !sort.global() && sort.sortOrder().size() == keys;
  }

  /** Follows the order down to the hashed join that it was restored for, if there is one. */
  private static SparkPlan withoutRestoredOrder(SparkPlan input) {
    if (!(input instanceof KindlingExec own) || own.outputOrdering().isEmpty()) {
      return input;
    }
    SparkPlan spark = own.asSpark();
    if (spark.getTagValue(FOR_MERGE).isDefined()) {
      return own.children().head();
    }
    int streamed =
        switch (spark) {
          case ProjectExec _, FilterExec _ -> 0;
          case HashJoin join -> Side.of(join.buildSide()).other().index();
          case BroadcastNestedLoopJoinExec join -> Side.of(join.buildSide()).other().index();
          default -> -1;
        };
    if (streamed < 0) {
      return input;
    }
    List<SparkPlan> children = new ArrayList<>(Scala.list(own.children()));
    children.set(streamed, withoutRestoredOrder(children.get(streamed)));
    return Catalyst.withChildren(own, children);
  }

  /** Null if that is not known, or may differ from task to task. */
  private static @Nullable Side smaller(SortMergeJoinExec join) {
    long left = bytes(join.left());
    long right = bytes(join.right());
    if (left < 0 || right < 0 || join.isSkewJoin()) {
      return null;
    }
    return left < right ? Side.LEFT : Side.RIGHT;
  }

  /** The size of a finished stage that a plan only reads, or -1. */
  private static long bytes(SparkPlan plan) {
    return switch (plan) {
      case ShuffleQueryStageExec stage when stage.isMaterialized() ->
          stage.getRuntimeStatistics().sizeInBytes().longValue();
      case SortExec _, AQEShuffleReadExec _, ColumnarToRowExec _ -> bytes(plan.children().head());
      default -> -1;
    };
  }
}
