package dev.kindling.driver;

import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Mode;
import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NonSQLExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.ReturnAnswer;
import org.apache.spark.sql.catalyst.plans.physical.AllTuples$;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DecimalType;
import scala.collection.immutable.Seq;

/**
 * Plans a query that is an ungrouped aggregate of one table as one job, whose partial results the
 * driver merges. With no exchange in the plan, Spark does not execute it adaptively either.
 */
public final class OneJobStrategy extends SparkStrategy {
  /** Above this a second stage costs nothing that shows, and the tasks may be very many. */
  private static final long MAX_TABLE_BYTES = 16L << 30;

  /** A task's result is a few kB with its metrics, so this has room for 50,000 partitions. */
  private static final long MIN_RESULT_LIMIT = 256L << 20;

  private final SparkSession session;

  public OneJobStrategy(SparkSession session) {
    this.session = session;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return Scala.seq(
        plan instanceof ReturnAnswer answer
                && answer.child() instanceof Aggregate aggregate
                && suits(aggregate)
            ? List.of(inOneJob(session.sessionState().planner().plan(aggregate).next()))
            : List.of());
  }

  private boolean suits(Aggregate aggregate) {
    return aggregate.groupingExpressions().isEmpty()
        && Settings.mode(session.sessionState().conf()) != Mode.OFF
        && !aggregate.isStreaming()
        && readsOneTable(aggregate)
        && driverTakesResults();
  }

  private static boolean readsOneTable(LogicalPlan plan) {
    if (plan.expressions().exists(SubqueryExpression::hasSubquery)) {
      return false;
    }
    return switch (plan.children().head()) {
      case Project project -> readsOneTable(project);
      case Filter filter -> readsOneTable(filter);
      case LogicalQueryStage _ -> false;
      case LogicalPlan table ->
          table instanceof LeafNode && table.stats().sizeInBytes().doubleValue() <= MAX_TABLE_BYTES;
    };
  }

  private boolean driverTakesResults() {
    long limit = session.sparkContext().conf().getSizeAsBytes("spark.driver.maxResultSize", "1g");
    return limit <= 0 || limit >= MIN_RESULT_LIMIT;
  }

  private SparkPlan inOneJob(SparkPlan planned) {
    if (planned instanceof HashAggregateExec merge
        && merge.child() instanceof HashAggregateExec partial
        && partial.requiredChildDistributionExpressions().isEmpty()
        && merge.aggregateExpressions().forall(OneJobStrategy::isPlain)
        && merge.resultExpressions().forall(result -> runsAnywhere((Expression) result))
        && roundsAlike(merge)) {
      // The limit changes nothing, but a Connect server collects such a plan itself, where for any
      // other it would start a second job to encode the row.
      return new CollectLimitExec(1, new DriverAggregate(merge, partial), 0);
    }
    return planned;
  }

  private static boolean isPlain(AggregateExpression aggregate) {
    return !aggregate.isDistinct()
        && aggregate.aggregateFunction() instanceof DeclarativeAggregate function
        && Catalyst.owns(function);
  }

  /** Users' code, and code that asks for its task, stays on the executors. */
  private static boolean runsAnywhere(Expression result) {
    return result.deterministic()
        && !result.exists(
            e ->
                !Catalyst.owns(e)
                    || e instanceof UserDefinedExpression
                    || e instanceof NonSQLExpression);
  }

  /**
   * A decimal buffer that has outgrown its precision turns null whenever it is written to a row.
   * The driver's merge has that happen once, between the two steps. So has Spark's, provided that
   * it has a shuffle there and generates the final step's code.
   */
  private boolean roundsAlike(HashAggregateExec merge) {
    SQLConf conf = session.sessionState().conf();
    SparkPlan partial = merge.child();
    return !partial.output().exists(buffer -> buffer.dataType() instanceof DecimalType)
        || (!partial.outputPartitioning().satisfies(AllTuples$.MODULE$)
            && Catalyst.generatesStage(conf, partial.schema(), merge.schema()));
  }
}
