package dev.kindling.plan;

import dev.kindling.cache.CacheSerializer;
import dev.kindling.exec.KindlingExec;
import dev.kindling.support.Scala;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;

/**
 * Gives rows to those of Spark's operators that would work otherwise if they were given columns.
 * Kindling's cache offers columns in any mode, so this runs in any mode.
 */
final class RowReaders {
  private RowReaders() {}

  static SparkPlan keepOnRows(SparkPlan plan) {
    return plan.transformUp(Scala.rule(RowReaders::overRows));
  }

  private static SparkPlan overRows(SparkPlan operator) {
    return switch (operator) {
      // In columns it appends its children's partitions, though it has promised to merge them.
      case UnionExec union
          when union.supportsColumnar()
              && !(union.outputPartitioning() instanceof UnknownPartitioning) ->
          operator.mapChildren(RowReaders::kernelsInRows);
      // It would turn the columns into rows, those into columns, and those into rows again. Its
      // converter refuses time, void and collated strings, which Spark's own cache gives in rows.
      case ArrowEvalPythonExec _ -> {
        SparkPlan python = operator.mapChildren(RowReaders::kernelsInRows);
        yield python.supportsColumnar() ? python.mapChildren(RowReaders::cacheInRows) : python;
      }
      default -> operator;
    };
  }

  private static SparkPlan kernelsInRows(SparkPlan child) {
    return child.supportsColumnar() && child.exists(KindlingExec.class::isInstance)
        ? new ColumnarToRowExec(child)
        : child;
  }

  /** A projection takes no columns, so Spark has the scan below it give rows. */
  private static SparkPlan cacheInRows(SparkPlan child) {
    return child.exists(RowReaders::scansCache)
        ? new ProjectExec(Scala.seq(Scala.list(child.output())), child)
        : child;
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
