package dev.kindling.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.Engine;
import dev.kindling.testing.Answer;
import dev.kindling.testing.LocalSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What happens to a query from outside while it runs. */
final class DisruptionTest {
  private static final String ENDLESS = " FROM range(0, 1000000000000000, 1, 2)";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spark      | SELECT max(id ^ 5)         |
          primitives | SELECT id                  | WHERE id % 7 = 9
          fused      | SELECT id % 5000, count(*) | GROUP BY 1
          """)
  void aCancelledTaskStopsAndReturnsItsMemory(String tier, String select, String rest)
      throws Exception {
    SparkSession session = LocalSpark.session("spark.kindling.tier=" + tier);
    SparkContext spark = session.sparkContext();
    // A query that failed in an earlier test may have left a task running.
    awaitNoTasks(spark);
    long memory = spark.env().memoryManager().executionMemoryUsed();
    long before = rowsOn(tier);
    var answer =
        CompletableFuture.supplyAsync(
            () -> Answer.of(session, select + ENDLESS + " " + (rest == null ? "" : rest)));
    Await.until("rows on the tier", () -> rowsOn(tier) > before + 20_000);
    spark.cancelAllJobs();

    assertThat(answer.get().getFirst()).isEqualTo("raises SPARK_JOB_CANCELLED");
    awaitNoTasks(spark);
    assertThat(spark.env().memoryManager().executionMemoryUsed()).isEqualTo(memory);
  }

  @Test
  void aTableThatIsUncachedInMidQueryChangesNoAnswer(@TempDir Path gate) throws Exception {
    SparkSession session = LocalSpark.session("spark.kindling.tier=fused");
    String rows = "(SELECT id, id % 1001 AS k FROM range(0, 200000, 1, 8))";
    String query =
        "SELECT id * 3, reflect('%s', 'gate', '%s') FROM %%s WHERE k + 1 = 7"
            .formatted(UsersOwn.class.getName(), gate);
    session.sql("CACHE TABLE going AS " + rows);
    long before = rowsOn("fused");
    var answer = CompletableFuture.supplyAsync(() -> Answer.of(session, query.formatted("going")));
    Await.until("a task at the gate", () -> hasFile(gate));
    session.sql("UNCACHE TABLE going");
    Files.createFile(gate.resolve("open"));

    List<String> actual = answer.get();
    assertThat(rowsOn("fused") - before).isGreaterThanOrEqualTo(200_000);
    assertThat(actual).hasSize(200).isEqualTo(Answer.of(LocalSpark.stock(), query.formatted(rows)));
  }

  private static void awaitNoTasks(SparkContext spark) throws Exception {
    var scheduler = (TaskSchedulerImpl) spark.taskScheduler();
    Await.until(
        "the tasks to end",
        () -> scheduler.runningTasksByExecutors().forall(e -> e._2().equals(0)));
  }

  private static boolean hasFile(Path folder) throws Exception {
    try (Stream<Path> files = Files.list(folder)) {
      return files.findAny().isPresent();
    }
  }

  private static long rowsOn(String tier) {
    return Engine.shared().stats().get("rows_" + tier);
  }
}
