package dev.kindling.plan;

import dev.kindling.exec.KindlingPlan;
import dev.kindling.expression.Fallback;
import dev.kindling.expression.OnKernel;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;

/** Fails a query that insists on kernels, in {@code require} mode or with an {@link OnKernel}. */
final class RequireMode {
  private RequireMode() {}

  /**
   * Whether the mode insists on this operator: a filter, a projection that computes, or a scan-side
   * aggregate.
   */
  static boolean covers(SparkPlan operator) {
    return switch (operator) {
      case FilterExec _ -> true;
      case ProjectExec project ->
          project
              .projectList()
              .exists(
                  entry ->
                      entry instanceof Alias alias && !Catalyst.isColumnOrConstant(alias.child()));
      case BaseAggregateExec aggregate ->
          aggregate.requiredChildDistributionExpressions().isEmpty()
              && aggregate.aggregateExpressions().forall(call -> call.mode() instanceof Partial$)
              && readsScan(aggregate.child());
      default -> false;
    };
  }

  static void refuseFallbacks(SparkPlan plan) {
    List<String> lines =
        PlanReport.of(plan).entries().stream()
            .filter(PlanReport.Entry::required)
            .map(PlanReport.Entry::line)
            .toList();
    if (!lines.isEmpty()) {
      throw new UnsupportedOperationException(
          Settings.MODE + " is require, but Kindling declined:\n" + String.join("\n", lines));
    }
  }

  /**
   * A mark is left wherever Spark would evaluate it, except that scans ignore their own filters.
   */
  static void refuseMarks(SparkPlan plan) {
    if (plan.children().isEmpty()) {
      return;
    }
    List<Fallback> fallbacks =
        plan instanceof KindlingPlan own
            ? own.processors().stream()
                .flatMap(processor -> processor.fallbacks().stream())
                .toList()
            : Reasons.of(plan);
    boolean evaluates =
        !(plan instanceof KindlingPlan)
            && OnKernel.isIn(plan)
            && !(plan instanceof BaseAggregateExec aggregate && onlyMerges(aggregate));
    List<String> reasons =
        fallbacks.stream()
            .filter(each -> each.subject() == null ? evaluates : OnKernel.isIn(each.subject()))
            .map(Fallback::reason)
            .distinct()
            .toList();
    if (evaluates || !reasons.isEmpty()) {
      throw OnKernel.refusal(
          reasons.isEmpty()
              ? "no kernel runs inside " + plan.nodeName()
              : String.join("; ", reasons));
    }
    Scala.list(plan.children()).forEach(RequireMode::refuseMarks);
  }

  /** Whether a scan's rows come to it with no shuffle, join or other aggregate in between. */
  private static boolean readsScan(SparkPlan plan) {
    return switch (plan) {
      case FilterExec _,
          ProjectExec _,
          ExpandExec _,
          UnionExec _,
          SortExec _,
          CoalesceExec _,
          ColumnarToRowExec _ ->
          plan.children().exists(RequireMode::readsScan);
      default -> Operators.isScan(plan);
    };
  }

  /** Such an aggregate names its functions' arguments, and never evaluates them. */
  private static boolean onlyMerges(BaseAggregateExec aggregate) {
    return aggregate.aggregateExpressions().forall(Catalyst::onlyMerges)
        && !aggregate.resultExpressions().exists(e -> OnKernel.isIn((Expression) e));
  }
}
