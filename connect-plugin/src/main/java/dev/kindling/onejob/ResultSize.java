package dev.kindling.onejob;

import dev.kindling.spark.Scala;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.LeftExistence;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/** How large the result of a query over small tables can be. */
final class ResultSize {
  /** About what gzip, or Parquet's run lengths, make of equal rows. */
  private static final int MOST_ROWS_A_BYTE = 1_000;

  private ResultSize() {}

  /** If every row of a join matches every other, and files are compressed as well as can be. */
  static double mostRows(SparkPlan plan) {
    return switch (plan) {
      case CollectLimitExec limit when limit.limit() >= 0 ->
          Math.min(limit.limit(), mostRows(limit.child()));
      case GlobalLimitExec limit when limit.limit() >= 0 ->
          Math.min(limit.limit(), mostRows(limit.child()));
      case TakeOrderedAndProjectExec top -> Math.min(top.limit(), mostRows(top.child()));
      case BaseAggregateExec aggregate ->
          aggregate.groupingExpressions().isEmpty()
              ? 1
              : mostKeys(aggregate.child(), references(aggregate.groupingExpressions()));
      case BaseJoinExec join when keepsLeftRowsOnly(join) -> mostRows(join.left());
      case BaseJoinExec join -> (mostRows(join.left()) + 1) * (mostRows(join.right()) + 1);
      case GenerateExec _ -> InputSize.UNKNOWN;
      case ExpandExec expand -> expand.projections().size() * mostRows(expand.child());
      case InMemoryTableScanExec scan -> scan.relation().cacheBuilder().materializedRowCount();
      case RangeExec range -> Math.max(0, range.numElements().doubleValue());
      case FileSourceScanExec scan ->
          (double) MOST_ROWS_A_BYTE * scan.relation().location().sizeInBytes();
      default ->
          plan.children().isEmpty()
              ? InputSize.of(plan)
              : Scala.list(plan.children()).stream().mapToDouble(ResultSize::mostRows).sum();
    };
  }

  /** Whether all its rows come out of aggregates, so that they are likely to be few. */
  static boolean isGrouped(SparkPlan plan) {
    return switch (plan) {
      case BaseAggregateExec _ -> true;
      case BaseJoinExec join when keepsLeftRowsOnly(join) -> isGrouped(join.left());
      case GenerateExec _ -> false;
      default -> plan.children().nonEmpty() && plan.children().forall(ResultSize::isGrouped);
    };
  }

  /** The most distinct values of some columns. A join adds none to those of one table, but null. */
  private static double mostKeys(SparkPlan plan, AttributeSet keys) {
    if (keys.intersect(plan.outputSet()).isEmpty()) {
      return 1;
    }
    return switch (plan) {
      case ProjectExec project ->
          mostKeys(
              project.child(),
              references(
                  Scala.seq(
                      Scala.list(project.projectList()).stream()
                          .filter(column -> keys.contains(column.toAttribute()))
                          .toList())));
      case FilterExec _, SortExec _, Exchange _ -> mostKeys(plan.children().head(), keys);
      case BaseJoinExec join when !keepsLeftRowsOnly(join) ->
          mostKeysOrNull(join.left(), keys) * mostKeysOrNull(join.right(), keys);
      default -> mostRows(plan);
    };
  }

  private static double mostKeysOrNull(SparkPlan side, AttributeSet keys) {
    return keys.intersect(side.outputSet()).isEmpty() ? 1 : mostKeys(side, keys) + 1;
  }

  private static AttributeSet references(scala.collection.immutable.Seq<NamedExpression> columns) {
    return AttributeSet.apply(
        Scala.seq(Scala.list(columns).stream().map(Expression.class::cast).toList()));
  }

  private static boolean keepsLeftRowsOnly(BaseJoinExec join) {
    return LeftExistence.unapply(join.joinType()).isDefined();
  }
}
