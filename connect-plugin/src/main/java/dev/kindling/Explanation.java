package dev.kindling;

import dev.kindling.exec.KindlingPlan;
import dev.kindling.onejob.CollectedResult;
import dev.kindling.onejob.OneJobExec;
import dev.kindling.operator.OperatorRules;
import dev.kindling.plan.PlanReport;
import dev.kindling.spark.Mode;
import dev.kindling.spark.Settings;
import java.util.List;
import org.apache.spark.sql.ExtendedExplainGenerator;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;

/** Kindling's section of {@code EXPLAIN}. */
public final class Explanation implements ExtendedExplainGenerator {
  /** In lower case, so that a search of a plan for "Kindling" finds only operators. */
  @Override
  public String title() {
    return "spark.kindling";
  }

  @Override
  public String generateExtendedInfo(SparkPlan plan) {
    StringBuilder text = new StringBuilder();
    Settings.unknownKeys(plan.conf()).ifPresent(warning -> text.append(warning).append('\n'));
    if (Settings.mode(plan.conf()) == Mode.OFF) {
      return text + "off\n";
    }
    SparkPlan shown = plan;
    SparkPlan query = plan instanceof CollectedResult root ? root.child() : plan;
    SparkPlan top = query instanceof OneJobExec ? query.children().head() : query;
    if (top instanceof AdaptiveSparkPlanExec adaptive && !adaptive.isFinalPlan()) {
      // Spark asks for this text again at each stage of a running query.
      if (isRunning(adaptive)) {
        return text + "planned stage by stage\n";
      }
      shown = OperatorRules.PLANNER.predict(adaptive.executedPlan());
      if (shown.exists(KindlingPlan.class::isInstance)) {
        text.append("Unless adaptive execution changes the plan, it runs as:\n")
            .append(shown.treeString())
            .append('\n');
      }
    }
    List<PlanReport.Entry> entries = OperatorRules.PLANNER.report(shown).entries();
    entries.forEach(entry -> text.append(entry.line()).append('\n'));
    return text.isEmpty() ? "nothing is left to Spark\n" : text.toString();
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isRunning(AdaptiveSparkPlanExec plan) {
    String id = plan.sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    return id != null && SQLExecution.getQueryExecution(Long.parseLong(id)) == plan.context().qe();
  }
}
