package dev.kindling.plan;

import dev.kindling.expression.OnKernel;
import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Warnings;
import dev.kindling.spark.Mode;
import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import java.util.List;
import org.apache.spark.sql.execution.ApplyColumnarRulesAndInsertTransitions;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Kindling's planner, for the whole of a query or for one of its adaptive stages. It runs after all
 * of Spark's rules, so adaptive execution plans, and plans again, only Spark's own operators.
 */
public final class QueryPlanner {
  private final List<OperatorRule<?>> rules;

  public QueryPlanner(List<OperatorRule<?>> rules) {
    this.rules = rules;
  }

  /** For a plan that has no transitions yet, in any mode. */
  public SparkPlan beforeTransitions(SparkPlan plan) {
    PlanReport.noteUnfilledCaches(plan);
    return RowOnlyOperators.keepOnRows(plan);
  }

  /**
   * For an adaptive plan whose stages are still to run. A query that insists on kernels fails now,
   * if at all.
   */
  public void beforeStages(SparkPlan plan) {
    PlanReport.noteUnfilledCaches(plan);
    if (Settings.mode(plan.conf()) == Mode.REQUIRE || plan.exists(OnKernel::isIn)) {
      var _ = predict(plan);
    }
  }

  /** Replaces Spark's operators by Kindling's, in a plan that has Spark's transitions. */
  public SparkPlan rewrite(SparkPlan plan) {
    return rewrite(plan, false);
  }

  private SparkPlan rewrite(SparkPlan plan, boolean anyCost) {
    // Selecting from the status functions runs no job, and must not hold up the warming that a
    // client is waiting for. An aggregate or a sort of their rows is a query like any other.
    if (!(plan instanceof LocalTableScanExec)) {
      Engine.shared().activity().touch();
    }
    SQLConf conf = SQLConf.get();
    Mode mode = Settings.mode(conf);
    boolean marked = plan.exists(OnKernel::isIn);
    if (mode == Mode.OFF) {
      if (marked) {
        throw OnKernel.refusal(Settings.MODE + " is off");
      }
      return plan;
    }
    Settings.unknownKeys(conf).ifPresent(text -> Warnings.once(text, null));
    boolean strict = marked || mode == Mode.REQUIRE;
    SparkPlan rewritten =
        new Planner(rules, conf, anyCost || strict || Settings.pinnedTier(conf) != null)
            .rewrite(plan);
    if (marked) {
      RequireMode.refuseMarks(rewritten);
    }
    if (mode == Mode.REQUIRE) {
      RequireMode.refuseFallbacks(rewritten);
    }
    return rewritten;
  }

  /**
   * What an adaptive plan becomes, unless adaptive execution changes it first. It is not for
   * running.
   */
  public SparkPlan predict(SparkPlan plan) {
    return planWhole(plan, false);
  }

  /**
   * Plans all the stages of a query at once.
   *
   * @param anyCost takes every operator that can be taken. Over few rows, Spark's would cost more
   *     for their generated code than they could save.
   */
  public SparkPlan planWhole(SparkPlan plan, boolean anyCost) {
    var transitions = new ApplyColumnarRulesAndInsertTransitions(Scala.seq(List.of()), false);
    return rewrite(transitions.apply(RowOnlyOperators.keepOnRows(plan)), anyCost);
  }

  /** The report of a plan that need not have run. */
  public PlanReport report(SparkPlan plan) {
    return PlanReport.of(plan, this::predict);
  }
}
