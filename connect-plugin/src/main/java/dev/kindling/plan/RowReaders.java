package dev.kindling.plan;

import dev.kindling.exec.KindlingExec;
import dev.kindling.support.Scala;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;

/**
 * Gives rows to those of Spark's operators that would work otherwise if they were given columns.
 */
final class RowReaders {
  private RowReaders() {}

  static SparkPlan keepOnRows(SparkPlan plan) {
    return plan.transformUp(
        Scala.rule(node -> needsRows(node) ? node.mapChildren(RowReaders::inRows) : node));
  }

  private static boolean needsRows(SparkPlan operator) {
    return switch (operator) {
      // In columns it appends its children's partitions, though it has promised to merge them.
      case UnionExec union ->
          union.supportsColumnar() && !(union.outputPartitioning() instanceof UnknownPartitioning);
      // It would turn the columns into rows, those into columns, and those into rows again.
      case ArrowEvalPythonExec _ -> true;
      default -> false;
    };
  }

  private static SparkPlan inRows(SparkPlan child) {
    return child.supportsColumnar() && child.exists(KindlingExec.class::isInstance)
        ? new ColumnarToRowExec(child)
        : child;
  }
}
