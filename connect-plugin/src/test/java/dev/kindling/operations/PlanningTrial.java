package dev.kindling.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.LocalSpark;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Prints the processor time from the optimised plan to the executable one, as queries grow. */
final class PlanningTrial {
  private static final int REPEATS = 12;

  @ParameterizedTest
  @EnumSource
  void planningGrowsLinearly(Outsize kind) throws Exception {
    Outsize.onDeepStack(() -> measure(kind));
  }

  private static void measure(Outsize kind) {
    SparkSession kindling = LocalSpark.session("spark.kindling.tier=fused");
    SparkSession stock = LocalSpark.stock();
    List<String> reasons = OutsizeTest.check(kind);
    millis(kind, kindling, kind.size / 2);
    for (int size : List.of(kind.size / 10, kind.size / 2, kind.size)) {
      System.out.printf(
          "%s %d: %.1f ms with Kindling, %.1f ms without%n",
          kind, size, millis(kind, kindling, size), millis(kind, stock, size));
    }
    System.out.println(kind + " " + kind.size + ": " + (reasons.isEmpty() ? "runs" : reasons));
    // Ten times is linear, and a hundred quadratic.
    assertThat(millis(kind, kindling, kind.size) / millis(kind, kindling, kind.size / 10))
        .isLessThan(25);
  }

  /** The least of several sizes just below this one, so that no cache of shapes helps. */
  private static double millis(Outsize kind, SparkSession session, int size) {
    var threads = ManagementFactory.getThreadMXBean();
    long least = Long.MAX_VALUE;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
      QueryExecution query = kind.query(session, size - repeat).queryExecution();
      query.assertOptimized();
      long start = threads.getCurrentThreadCpuTime();
      query.assertExecutedPlanPrepared();
      least = Math.min(least, threads.getCurrentThreadCpuTime() - start);
    }
    return least / 1e6;
  }
}
