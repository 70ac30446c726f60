package dev.kindling.cli.compare;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.SparkThrowable;

/** Reads Kindling's status functions on the server. */
final class ServerStatus {
  /** A row of {@code kindling_queries()}. */
  record Coverage(long executionId, long operators, long onKindling, List<String> reasons) {
    /** For a query that ran no job. */
    static final Coverage NONE = new Coverage(-1, 0, 0, List.of());
  }

  private static final Duration WARM_LIMIT = Duration.ofSeconds(60);
  private static final Duration PAUSE = Duration.ofMillis(500);

  private final RemoteSession session;
  private final Consumer<String> progress;

  /** A server that others keep busy may never finish warming. */
  private boolean worthWaiting = true;

  /** Fails with a message for the user if the server has no Kindling. */
  ServerStatus(RemoteSession session, Consumer<String> progress) {
    this.session = session;
    this.progress = progress;
    long withoutKernels;
    try {
      withoutKernels = stat("executors_without_kernels");
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      if (e instanceof SparkThrowable error
          && "UNRESOLVABLE_TABLE_VALUED_FUNCTION".equals(error.getCondition())) {
        throw new IllegalStateException(
            "this server does not run Kindling; start it with kindling.jar and"
                + " spark.plugins=dev.kindling.KindlingPlugin, or leave out --remote",
            e);
      }
      throw e;
    }
    if (withoutKernels > 0) {
      progress.accept(
          "warning: %d of the executors can run no kernels; the server's log says why"
              .formatted(withoutKernels));
    }
  }

  boolean isWarming() {
    return worthWaiting && stat("warming") > 0;
  }

  void awaitWarm() throws InterruptedException {
    Instant limit = Instant.now().plus(WARM_LIMIT);
    while (isWarming()) {
      if (Instant.now().isAfter(limit)) {
        worthWaiting = false;
        progress.accept("warning: the kernels are still warming, so Kindling's times may be high");
        return;
      }
      Thread.sleep(PAUSE);
    }
  }

  Coverage lastQuery() {
    return rows(
            "SELECT execution_id, operators, operators_kindling, reasons FROM kindling_queries()")
        .stream()
        .findFirst()
        .map(
            row ->
                new Coverage(
                    (Long) row.get(0),
                    (Long) row.get(1),
                    (Long) row.get(2),
                    ((List<?>) row.get(3)).stream().map(String::valueOf).toList()))
        .orElse(Coverage.NONE);
  }

  private long stat(String name) {
    return rows("SELECT name, value FROM kindling_stats()").stream()
        .filter(row -> name.equals(row.getFirst()))
        .mapToLong(row -> (Long) row.getLast())
        .sum();
  }

  private List<List<?>> rows(String sql) {
    return session.collect(RemoteSession.sql(sql)).rows();
  }
}
