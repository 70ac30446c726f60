package dev.kindling.cli.compare;

import dev.kindling.cli.Errors;
import dev.kindling.cli.compare.QueryVerdict.Kind;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Takes a user's statements in order, in one session, and gives each what its kind calls for. */
final class Workload {
  private static final String NOT_A_QUERY =
      "it is not a query, and was not run; a statement that writes belongs in --setup";

  private final RemoteSession session;
  private final Consumer<String> progress;
  private final ServerStatus status;

  Workload(RemoteSession session, Consumer<String> progress) {
    this.session = session;
    this.progress = progress;
    status = new ServerStatus(session, progress);
  }

  /** Runs each statement once, and stops at the first that fails. */
  void setUp(List<SqlStatement> statements) {
    for (int at = 0; at < statements.size(); at++) {
      SqlStatement statement = statements.get(at);
      progress.accept("[setup %d/%d] %s".formatted(at + 1, statements.size(), statement.name()));
      try {
        runOnce(statement);
      } catch (Exception e) { // Scala throws checked exceptions undeclared.
        throw new IllegalStateException(
            "the setup failed at %s: %s".formatted(statement.name(), Errors.describe(e)), e);
      }
    }
  }

  /** Reports each query, and each other statement that fails or is not run. */
  void compare(List<SqlStatement> statements, int runs, Consumer<QueryReport> reports)
      throws InterruptedException {
    if (status.isWarming()) {
      progress.accept("Waiting for the server to warm its kernels");
      status.awaitWarm();
    }
    for (int at = 0; at < statements.size(); at++) {
      SqlStatement statement = statements.get(at);
      progress.accept("[%d/%d] %s".formatted(at + 1, statements.size(), statement.name()));
      try {
        take(statement, runs).ifPresent(reports);
      } catch (InterruptedException e) {
        throw e;
      } catch (Exception e) { // Scala throws checked exceptions undeclared.
        checkConnected(statement);
        reports.accept(QueryReport.untimed(statement.name(), Kind.FAILED, Errors.describe(e)));
      }
    }
  }

  private Optional<QueryReport> take(SqlStatement statement, int runs) throws InterruptedException {
    var skipped = Optional.of(QueryReport.untimed(statement.name(), Kind.SKIPPED, NOT_A_QUERY));
    return switch (StatementKind.of(statement.sql(), session.settings())) {
      case StatementKind.Query(LogicalPlan parsed) ->
          Optional.of(new QueryComparison(session, status, statement, parsed).run(runs));
      case StatementKind.SessionChange _ -> {
        runOnce(statement);
        yield Optional.empty();
      }
      case StatementKind.DropView(String view) ->
          session.dropTemporaryView(view) ? Optional.empty() : skipped;
      case StatementKind.Other _ -> skipped;
    };
  }

  /** With Kindling off, so that the tables that the queries read are of Spark's own making. */
  private void runOnce(SqlStatement statement) {
    session.setMode("off");
    session.stream(RemoteSession.sql(statement.sql()), _ -> {});
  }

  private void checkConnected(SqlStatement statement) {
    try {
      var _ = session.settings();
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      throw new IllegalStateException(
          "lost the server during %s: %s".formatted(statement.name(), Errors.describe(e)), e);
    }
  }
}
