package dev.kindling.plan;

import dev.kindling.exec.KindlingPlan;
import dev.kindling.expression.Fallback;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.CollectMetricsExec;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.ObjectConsumerExec;
import org.apache.spark.sql.execution.ObjectProducerExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.RowDataSourceScanExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.jspecify.annotations.Nullable;

/** Why operators stay in Spark, in the words of its users. */
final class Reasons {
  private static final TreeNodeTag<List<Fallback>> TAG = new TreeNodeTag<>("kindling.fallbacks");

  private Reasons() {}

  static void mark(SparkPlan operator, List<Fallback> fallbacks) {
    operator.setTagValue(TAG, List.copyOf(fallbacks));
  }

  /** For one of Spark's operators that is no plumbing. Empty if the planner has not come to it. */
  static List<Fallback> of(SparkPlan operator) {
    if (operator.children().isEmpty() && operator.getTagValue(TAG).isEmpty()) {
      return List.of(new Fallback(null, source(operator) + " gives rows, not columns", false));
    }
    return Objects.requireNonNullElse(Scala.orNull(operator.getTagValue(TAG)), List.of());
  }

  static String noRuleFor(SparkPlan operator) {
    return switch (operator) {
      case EvalPythonExec _ -> "a Python UDF runs in a Python process";
      case SampleExec _ -> "a sample draws Spark's random numbers a row at a time";
      case CollectMetricsExec _ -> "observe() sees the rows one at a time";

      case ObjectConsumerExec _, ObjectProducerExec _ ->
          "it runs a Scala or Java function on objects";
      default ->
          operator.getClass().getPackageName().contains(".python")
              ? "a Python function runs in a Python process"
              : "Kindling has no operator for " + operator.nodeName().strip();
    };
  }

  /** What rules an operator out whatever its rule says, if anything does. */
  static @Nullable String obstacleIn(SparkPlan operator) {
    if (operator instanceof FileSourceScanExec) {
      // Spark's own scan goes on evaluating the filters on partitions.
      return null;
    }
    for (Expression root : Scala.list(operator.expressions())) {
      if (!root.deterministic()) {
        Expression cause =
            Scala.orNull(
                root.find(
                    e -> !e.deterministic() && e.children().forall(Expression::deterministic)));
        return "no kernel for "
            + Catalyst.sqlName(cause == null ? root : cause)
            + ", which is not deterministic";
      }
      if (root.containsPattern(TreePattern.LITERAL()) && root.exists(ConstantPatterns::isWrong)) {
        return "a pattern in it is not valid";
      }
      if (root.containsPattern(TreePattern.PLAN_EXPRESSION())
          && root.exists(e -> e instanceof PlanExpression && !(e instanceof ScalarSubquery))) {
        return "no kernel for a subquery that gives a list of values";
      }
    }
    return null;
  }

  /** For an operator that Kindling could run, but not at a gain. */
  static String notWorthIt(SparkPlan operator) {
    SparkPlan input = operator.children().isEmpty() ? operator : operator.children().head();
    while (input instanceof ProjectExec || input instanceof FilterExec) {
      input = input.children().head();
    }
    return input.supportsColumnar()
            || input instanceof ColumnarToRowExec
            || input instanceof KindlingPlan
            || input instanceof RangeExec
        ? "too cheap: reading the rows back would cost more than kernels save"
        : "its input comes in rows, from "
            + source(input)
            + ", and turning them into columns would cost more than it saves";
  }

  private static String source(SparkPlan operator) {
    return switch (operator) {
      case FileSourceScanExec scan -> "the scan of " + scan.relation().fileFormat() + " files";
      case LocalTableScanExec _ -> "a table of literal rows";
      case InMemoryTableScanExec _ -> "Spark's own cache";
      case RowDataSourceScanExec scan ->
          "the scan of a "
              + scan.relation().getClass().getSimpleName().replace("Relation", "")
              + " table";
      case BatchScanExec scan -> "the scan of " + scan.table().name();
      default -> "Spark's " + operator.nodeName().strip();
    };
  }
}
