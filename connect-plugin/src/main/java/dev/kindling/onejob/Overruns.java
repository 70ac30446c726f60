package dev.kindling.onejob;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.kindling.spark.Scala;
import java.time.Duration;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;

/** The queries that have lately proved too large for one task. A dashboard sends them again. */
final class Overruns {
  private static final Cache<Long, Boolean> RECENT =
      Caffeine.newBuilder()
          .maximumSize(1000)
          .expireAfterWrite(Duration.ofMinutes(10))
          .executor(Runnable::run)
          .build();

  private Overruns() {}

  /** The same for a query with other constants. A collision costs only an ordinary plan. */
  static long keyOf(SparkPlan plan, long inputRows, long maxRows) {
    return 31 * (31 * outline(plan) + inputRows) + maxRows;
  }

  static void remember(long key) {
    RECENT.put(key, true);
  }

  static boolean contains(long key) {
    return RECENT.getIfPresent(key) != null;
  }

  private static long outline(SparkPlan plan) {
    long hash = plan.getClass().hashCode();
    for (Expression expression : Scala.list(plan.expressions())) {
      hash = 31 * hash + outline(expression);
    }
    for (SparkPlan child : Scala.list(plan.children())) {
      hash = 31 * hash + outline(child);
    }
    return hash;
  }

  /** The name of a computed column may hold a constant, so columns count only by their types. */
  private static long outline(Expression expression) {
    long hash = expression.getClass().hashCode();
    if (expression instanceof Attribute column) {
      hash += column.dataType().hashCode();
    }
    for (Expression child : Scala.list(expression.children())) {
      hash = 31 * hash + outline(child);
    }
    return hash;
  }
}
