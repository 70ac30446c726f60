package dev.kindling.ui;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.kindling.kernels.Warnings;
import dev.kindling.plan.PlanReport;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;

/** Counts why the queries that have succeeded left work to Spark. It keeps no expression. */
final class Declines extends SparkListener {
  /**
   * A reason.
   *
   * @param lastQuery its id in the SQL tab
   */
  record Tally(String reason, long queries, long lastQuery) {}

  private static final int MAX_REASONS = 200;
  private static final int MAX_LENGTH = 300;

  /** A reason may name a table, so there is no end to them. The frequent ones stay. */
  private final Cache<String, Tally> tallies =
      Caffeine.newBuilder().maximumSize(MAX_REASONS).executor(Runnable::run).build();

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionEnd end
        && end.qe() != null
        && end.executionFailure().isEmpty()) {
      try {
        PlanReport.of(end.qe().executedPlan()).stream()
            .map(PlanReport.Entry::reason)
            .filter(Objects::nonNull)
            .map(reason -> Html.cut(reason, MAX_LENGTH))
            .distinct()
            .forEach(reason -> count(reason, end.executionId()));
      } catch (LinkageError | StackOverflowError e) {
        // Spark logs a listener's exceptions, but for these it stops the whole application.
        Warnings.once("Kindling's tab leaves out a query whose plan it could not read", e);
      }
    }
  }

  /** The most frequent first. */
  List<Tally> tallies() {
    return tallies.asMap().values().stream()
        .sorted(Comparator.comparingLong(Tally::queries).reversed().thenComparing(Tally::reason))
        .toList();
  }

  private void count(String reason, long query) {
    tallies
        .asMap()
        .compute(reason, (_, old) -> new Tally(reason, old == null ? 1 : old.queries() + 1, query));
  }
}
