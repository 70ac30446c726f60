package dev.kindling.plan;

import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.KindlingPlan;
import org.apache.spark.sql.execution.BaseSubqueryExec;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.CollectTailExec;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.EmptyRelationExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.RowToColumnarTransition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.command.ExecutedCommandExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExecBase;
import org.apache.spark.sql.execution.datasources.v2.V2CommandExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;

/** Tells the kinds of plan nodes apart. */
final class Operators {
  private Operators() {}

  /**
   * Wrappers, stages, transitions, commands and scans that give columns count as nobody's
   * operators.
   */
  static boolean isPlumbing(SparkPlan node) {
    return switch (node) {
      case KindlingExec own -> own.operator().isPlumbing();
      case WriteFilesExecBase _, WholeQuery _ -> true;
      // Spark plans these only at the root, as the way in which the driver collects the result.
      case CollectLimitExec _, CollectTailExec _ -> true;
      case KindlingPlan _ -> false;
      case WholeStageCodegenExec _, InputAdapter _, AdaptiveSparkPlanExec _, QueryStageExec _ ->
          true;
      case AQEShuffleReadExec _, ReusedExchangeExec _, BaseSubqueryExec _ -> true;
      case ColumnarToRowTransition _, RowToColumnarTransition _ -> true;
      case ExecutedCommandExec _, DataWritingCommandExec _, V2CommandExec _ -> true;
      case CommandResultExec _, EmptyRelationExec _ -> true;
      default -> node.children().isEmpty() && node.supportsColumnar();
    };
  }

  /** Whether it is a finished stage of Kindling's, or a way of reading one. */
  static boolean readsKindlingShuffle(SparkPlan node) {
    return switch (node) {
      case AQEShuffleReadExec read -> readsKindlingShuffle(read.child());
      case ShuffleQueryStageExec stage -> stage.shuffle() instanceof KindlingPlan;
      default -> false;
    };
  }

  /** Whether it reads a table, and not a shuffle or rows that the plan itself holds. */
  static boolean isScan(SparkPlan node) {
    return node.children().isEmpty()
        && !(node instanceof ExchangeQueryStageExec
            || node instanceof ReusedExchangeExec
            || node instanceof LocalTableScanExec);
  }
}
