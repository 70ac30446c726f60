package dev.kindling.plan;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Mode;
import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Where rows must stay rows. */
final class RowOnlyOperators {
  private RowOnlyOperators() {}

  /** Why an operator's rows cannot be turned into columns, or null if they can. */
  static @Nullable String whyRowsOnly(SparkPlan operator, Position position, boolean putsOffError) {
    if (!position.mayReadAhead()) {
      return "its input comes in rows, and input_file_name() must see them one at a time";
    }
    if (!operator.output().forall(column -> ValueTypes.supports(column.dataType()))) {
      return "its input is Scala or Java objects";
    }
    if (operator.logicalLink().exists(LogicalPlan::isStreaming)) {
      return "its input is a stream of rows, which must not wait for a batch to fill";
    }
    if (putsOffError) {
      return "an expression below it that stays in Spark can raise an error, and Spark puts it off"
          + " until rows have been dropped";
    }
    return null;
  }

  /**
   * Gives rows to those of Spark's operators that would work otherwise if they were given columns.
   * Kindling's cache offers columns in any mode, so this runs in any mode.
   */
  static SparkPlan keepOnRows(SparkPlan plan) {
    SparkPlan operator =
        Catalyst.withChildren(
            plan, Scala.list(plan.children()).stream().map(RowOnlyOperators::keepOnRows).toList());
    boolean needsRows =
        switch (operator) {
          // In columns it appends its children's partitions, though it has promised to merge them.
          case UnionExec union ->
              union.supportsColumnar()
                  && !(union.outputPartitioning() instanceof UnknownPartitioning)
                  && (Settings.mode(SQLConf.get()) != Mode.OFF
                      || union.exists(RowOnlyOperators::isKindlingSource));
          // It would turn the columns into rows, those into columns, and those into rows again. Its
          // converter refuses time, void and collated strings, which Spark's own cache gives in
          // rows.
          case ArrowEvalPythonExec python ->
              python.supportsColumnar() && python.exists(RowOnlyOperators::isKindlingSource);
          default -> false;
        };
    return needsRows
        ? Catalyst.withChildren(
            operator,
            Scala.list(operator.children()).stream().map(RowOnlyOperators::inRows).toList())
        : operator;
  }

  /** A projection takes no columns, so Spark has the plan below it give rows. */
  private static SparkPlan inRows(SparkPlan child) {
    return new ProjectExec(Scala.seq(Scala.list(child.output())), child);
  }

  static boolean isKindlingSource(SparkPlan plan) {
    return switch (plan) {
      case TableCacheQueryStageExec stage -> isKindlingSource(stage.plan());
      case InMemoryTableScanExec scan ->
          scan.relation()
              .cacheBuilder()
              .serializer()
              .getClass()
              .getName()
              .startsWith("dev.kindling.");
      default -> Operators.readsKindlingShuffle(plan);
    };
  }
}
