package dev.kindling.plan;

import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.execution.CollectMetricsExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.ObjectConsumerExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Keeps batches away from a user's code under a limit. For {@code show()} Spark calls a function 21
 * times, and filling a batch would call it 1,024 times, at a cost that nobody knows.
 */
final class EarlyExit {
  private EarlyExit() {}

  /** Why the operator must take its rows one at a time, or null if it need not. */
  static @Nullable String obstacleAt(SparkPlan operator, Position position) {
    boolean limited =
        operator instanceof LimitExec
            || position.ancestors().stream()
                .takeWhile(above -> !readsAllRows(above))
                .anyMatch(LimitExec.class::isInstance);
    return limited && pullsUserCode(operator)
        ? "under a LIMIT, a user's function or observe() would see a batch of rows that nobody"
            + " wants"
        : null;
  }

  private static boolean pullsUserCode(SparkPlan operator) {
    return !readsAllRows(operator)
        && (operator instanceof CollectMetricsExec
            || operator instanceof ObjectConsumerExec
            || operator
                .expressions()
                .exists(root -> root.exists(UserDefinedExpression.class::isInstance))
            || operator.children().exists(EarlyExit::pullsUserCode));
  }

  private static boolean readsAllRows(SparkPlan operator) {
    return operator instanceof Exchange
        || operator instanceof BaseAggregateExec
        || operator instanceof SortExec
        || operator instanceof TakeOrderedAndProjectExec;
  }
}
