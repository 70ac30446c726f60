package dev.kindling.plan;

import dev.kindling.support.Mode;
import dev.kindling.support.Settings;
import java.util.List;
import org.apache.spark.sql.ExtendedExplainGenerator;
import org.apache.spark.sql.execution.SparkPlan;

/** Kindling's section of {@code EXPLAIN}. */
public final class Explanation implements ExtendedExplainGenerator {
  /** In lower case, so that a search of a plan for "Kindling" finds only operators. */
  @Override
  public String title() {
    return "spark.kindling";
  }

  @Override
  public String generateExtendedInfo(SparkPlan plan) {
    return Settings.unknownKeys(plan.conf()).map(text -> "warning: " + text + "\n").orElse("")
        + operators(plan);
  }

  private static String operators(SparkPlan plan) {
    List<String> lines = PlanReport.of(plan).stream().map(PlanReport.Entry::line).toList();
    if (lines.isEmpty()) {
      return Settings.mode(plan.conf()) == Mode.OFF ? "off\n" : "nothing to compute\n";
    }
    return String.join("\n", lines) + "\n";
  }
}
