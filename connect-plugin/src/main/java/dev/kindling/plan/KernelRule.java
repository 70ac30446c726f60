package dev.kindling.plan;

import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.Warnings;
import dev.kindling.support.Catalyst;
import dev.kindling.support.Mode;
import dev.kindling.support.Scala;
import dev.kindling.support.Settings;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;

/**
 * Replaces Spark's operators by Kindling's. It is idempotent, and installed twice: before adaptive
 * execution's stages, so that {@code EXPLAIN} shows its work, and before the columnar transitions,
 * for plans that are not adaptive.
 */
public final class KernelRule extends Rule<SparkPlan> {
  /** This rule as a columnar one. */
  public static ColumnarRule beforeTransitions() {
    return new ColumnarRule() {
      @Override
      public Rule<SparkPlan> preColumnarTransitions() {
        return new Rule<>() {
          @Override
          public SparkPlan apply(SparkPlan plan) {
            return RowReaders.keepOnRows(new KernelRule().apply(plan));
          }
        };
      }
    };
  }

  @Override
  public SparkPlan apply(SparkPlan plan) {
    // Selecting from the status functions runs no job, and must not hold up the warming that a
    // client is waiting for. An aggregate or a sort of their rows is a query like any other.
    if (!(plan instanceof LocalTableScanExec)) {
      Engine.shared().activity().touch();
    }
    Mode mode = Settings.mode(conf());
    boolean marked = plan.exists(OnKernel::isIn);
    if (mode == Mode.OFF) {
      if (marked) {
        throw OnKernel.refusal(Settings.MODE + " is off");
      }
      return plan;
    }
    Tier pinned = Settings.pinnedTier(conf());
    boolean strict = marked || mode == Mode.REQUIRE;
    SparkPlan rewritten;
    try {
      rewritten =
          new Planner(new Policy(conf(), pinned, marked, strict || pinned != null)).rewrite(plan);
    } catch (RuntimeException | LinkageError e) {
      if (strict) {
        throw e;
      }
      Warnings.once("Kindling could not plan a query; Spark runs it unchanged", e);
      return plan;
    }
    if (marked) {
      refuseMarks(rewritten);
    }
    if (mode == Mode.REQUIRE) {
      refuseDeclines(rewritten);
    }
    return rewritten;
  }

  /**
   * A mark is left wherever Spark would evaluate it, except that scans ignore their own filters.
   */
  private static void refuseMarks(SparkPlan plan) {
    if (plan.children().isEmpty()) {
      return;
    }
    if (OnKernel.isIn(plan)
        && !(plan instanceof BaseAggregateExec aggregate && onlyMerges(aggregate))) {
      List<String> reasons =
          Decline.of(plan).stream()
              .filter(decline -> decline.expression().exists(OnKernel.class::isInstance))
              .map(Decline::reason)
              .distinct()
              .toList();
      throw OnKernel.refusal(
          reasons.isEmpty()
              ? "no kernel runs inside " + plan.nodeName()
              : String.join("; ", reasons));
    }
    Scala.list(plan.children()).forEach(KernelRule::refuseMarks);
  }

  /** Such an aggregate names its functions' arguments, and never evaluates them. */
  private static boolean onlyMerges(BaseAggregateExec aggregate) {
    return aggregate.aggregateExpressions().forall(Catalyst::onlyMerges)
        && !aggregate
            .resultExpressions()
            .exists(e -> ((Expression) e).exists(OnKernel.class::isInstance));
  }

  private static void refuseDeclines(SparkPlan plan) {
    List<String> declines =
        PlanReport.of(plan).stream()
            .filter(entry -> entry.reason() != null)
            .map(PlanReport.Entry::line)
            .toList();
    if (!declines.isEmpty()) {
      throw new UnsupportedOperationException(
          Settings.MODE + " is require, but Kindling declined:\n" + String.join("\n", declines));
    }
  }
}
