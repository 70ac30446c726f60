package dev.kindling.testing;

import dev.kindling.onejob.CollectedResult;
import dev.kindling.plan.WholeQuery;
import org.apache.spark.sql.execution.SparkPlan;

/** For tests that run their queries once more as one job. The tests' sessions have that off. */
public final class OneJob {
  /** So high that even the product of several test tables may be a result. */
  public static final String MAX_ROWS = "1000000000";

  private OneJob() {}

  /** Whether the one job gave the answer, and not the ordinary plan after it. */
  public static boolean answered(Outcome outcome) {
    WholeQuery query = query(outcome);
    return query != null && query.whyInStages() == null;
  }

  /** The ordinary plan would hide a fault of the one job, by giving the answer in its place. */
  public static boolean raisedAlone(Outcome outcome) {
    WholeQuery query = query(outcome);
    return query != null && String.valueOf(query.whyInStages()).startsWith("it raised");
  }

  private static WholeQuery query(Outcome outcome) {
    SparkPlan plan = outcome.error() == null ? outcome.plan() : null;
    SparkPlan query = plan instanceof CollectedResult ? plan.children().head() : plan;
    return query instanceof WholeQuery whole ? whole : null;
  }
}
