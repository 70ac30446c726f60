package dev.kindling.onejob;

import dev.kindling.expression.OnKernel;
import dev.kindling.spark.Catalyst;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NonSQLExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.GlobalLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/** Which of Spark's plans may run as one job. They have their exchanges, and no stage has run. */
final class Eligibility {
  /** Above this a second stage costs nothing that shows, and the tasks may be very many. */
  private static final long MAX_AGGREGATED_BYTES = 16L << 30;

  private Eligibility() {}

  /** Whether it would give the same rows in other partitions, and may safely run twice. */
  static boolean hidesPartitions(SparkPlan plan) {
    boolean known =
        switch (plan) {
          case ShuffleExchangeExec shuffle ->
              shuffle.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$;
          // A sort that Spark has added has no logical one. This is SORT BY.
          case SortExec sort ->
              sort.global()
                  || !sort.logicalLink().exists(link -> link instanceof Sort own && !own.global());
          case ProjectExec _, FilterExec _, BaseAggregateExec _, ExpandExec _, GenerateExec _ ->
              true;
          case BaseJoinExec _, BroadcastExchangeExec _, UnionExec _ -> true;
          case WindowExec _, WindowGroupLimitExec _, TakeOrderedAndProjectExec _ -> true;
          case LocalLimitExec _, GlobalLimitExec _, CollectLimitExec _, ColumnarToRowExec _ -> true;
          default -> plan.children().isEmpty();
        };
    return known
        && plan.expressions().forall(Eligibility::runsAnywhere)
        && plan.children().forall(Eligibility::hidesPartitions);
  }

  /**
   * Whether it is an aggregate of one table, with no keys and with buffers of a fixed width, whose
   * last step and all above it may run on the driver.
   */
  static boolean endsOnDriver(SparkPlan plan) {
    return switch (plan) {
      case ProjectExec _, FilterExec _ ->
          plan.expressions().forall(Eligibility::runsOnDriver)
              && endsOnDriver(plan.children().head());
      case HashAggregateExec merge ->
          merge.groupingExpressions().isEmpty()
              && merge.child() instanceof ShuffleExchangeExec shuffle
              && shuffle.child() instanceof HashAggregateExec partial
              && partial.requiredChildDistributionExpressions().isEmpty()
              && merge.aggregateExpressions().forall(Eligibility::isPlain)
              && merge.resultExpressions().forall(result -> runsOnDriver((Expression) result))
              && !partial.containsPattern(TreePattern.PLAN_EXPRESSION())
              && readsOneTable(partial.child());
      default -> false;
    };
  }

  private static boolean readsOneTable(SparkPlan plan) {
    return switch (plan) {
      case ProjectExec _, FilterExec _ -> readsOneTable(plan.children().head());
      // Only an adaptive query shows the stages that fill this cache.
      case InMemoryTableScanExec scan
          when !scan.isMaterialized()
              && scan.relation().cachedPlan() instanceof AdaptiveSparkPlanExec ->
          false;
      default ->
          plan.children().isEmpty()
              && plan.logicalLink()
                  .exists(link -> link.collectLeaves().forall(Eligibility::isModest));
    };
  }

  private static boolean isModest(LogicalPlan table) {
    return table.stats().sizeInBytes().doubleValue() <= MAX_AGGREGATED_BYTES;
  }

  private static boolean isPlain(AggregateExpression call) {
    return !call.isDistinct()
        && call.aggregateFunction() instanceof DeclarativeAggregate function
        && Catalyst.owns(function);
  }

  private static boolean runsOnDriver(Expression expression) {
    return runsAnywhere(expression) && !expression.containsPattern(TreePattern.PLAN_EXPRESSION());
  }

  /**
   * What is not deterministic may ask for its partition. Users' code may do that too, or have side
   * effects, or be slow enough to need a cluster for a few rows.
   */
  private static boolean runsAnywhere(Expression expression) {
    return expression.deterministic() && !expression.exists(Eligibility::isForeign);
  }

  private static boolean isForeign(Expression node) {
    return !(node instanceof ScalarSubquery
            || node instanceof Partitioning
            || node instanceof OnKernel)
        && (!Catalyst.owns(node) || node instanceof UserDefinedExpression || callsUsersClass(node));
  }

  /** Spark plans many of its own functions as calls of Java methods, and those of catalogs too. */
  private static boolean callsUsersClass(Expression node) {
    return switch (node) {
      case StaticInvoke call -> !isSparks(call.staticObject());
      case Invoke call ->
          !(call.targetObject() instanceof Literal target
              && target.value() != null
              && isSparks(target.value().getClass()));
      default -> node instanceof NonSQLExpression;
    };
  }

  private static boolean isSparks(Class<?> type) {
    return type.getName().startsWith("org.apache.spark.");
  }
}
