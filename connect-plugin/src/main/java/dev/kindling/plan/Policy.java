package dev.kindling.plan;

import dev.kindling.kernels.Tier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * What one pass of the rule goes by.
 *
 * @param pinned the pinned tier, if any
 * @param marked whether the plan holds an {@link OnKernel}
 * @param anyCost whether to take what would be no faster
 */
record Policy(SQLConf conf, @Nullable Tier pinned, boolean marked, boolean anyCost) {
  static final String TOO_CHEAP =
      "too cheap: reading the rows back would cost more than kernels save";

  /** In nanoseconds a row, like the functions' costs; each column that is read back adds one. */
  private static final int COST_OF_ROWS = 3;

  /** Whether an operator that saves this much should run, when its parent reads it by rows. */
  boolean repaysRows(int gain, SparkPlan operator) {
    return anyCost || gain >= COST_OF_ROWS + operator.output().size();
  }

  Expression unmarked(Expression expression) {
    return marked ? OnKernel.strip(expression) : expression;
  }
}
