package dev.kindling.cache;

import dev.kindling.support.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;

/**
 * Makes Arrow and pandas UDFs read a cached table by rows.
 *
 * <p>Given columns that are not Arrow's, Spark's operator turns them into rows, back into columns
 * and into rows again, and its converter refuses time, void and collated strings. Spark's own cache
 * never shows it those as columns. Kindling's would, in any mode, so this rule runs in any mode.
 */
public final class RowsForPython extends ColumnarRule {
  @Override
  public Rule<SparkPlan> preColumnarTransitions() {
    return new Insert();
  }

  private static final class Insert extends Rule<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
      return plan.transformUp(Scala.rule(RowsForPython::readRows));
    }
  }

  private static SparkPlan readRows(SparkPlan plan) {
    if (plan instanceof ArrowEvalPythonExec python
        && python.supportsColumnar()
        && python.child().exists(RowsForPython::scansCache)) {
      SparkPlan rows =
          new ProjectExec(Scala.seq(Scala.list(python.child().output())), python.child());
      return python.withNewChildren(Scala.seq(List.of(rows)));
    }
    return plan;
  }

  private static boolean scansCache(SparkPlan plan) {
    return switch (plan) {
      case TableCacheQueryStageExec stage -> scansCache(stage.plan());
      case InMemoryTableScanExec scan ->
          scan.relation().cacheBuilder().serializer() instanceof CacheSerializer;
      default -> false;
    };
  }
}
