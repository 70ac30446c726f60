package dev.kindling.cli.compare;

import dev.kindling.cli.Errors;
import dev.kindling.cli.compare.QueryVerdict.Kind;
import dev.kindling.cli.compare.ServerStatus.Coverage;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.connect.proto.Limit;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** Runs one query with Kindling off and on in turn, and checks the answers. */
final class QueryComparison {
  /** A larger result stays on the server: sending it would be most of the time, in both modes. */
  private static final int MAX_ROWS = 100_000;

  private static final long MAX_BYTES = 16 << 20;
  private static final Pattern LAST_CUTS =
      Pattern.compile("(?i)(\\s++(limit|offset)\\s++\\d++)++\\s*+(--.*+\\s*+)*+$");
  private static final Pattern LIMIT = Pattern.compile("(?i)\\blimit\\b");

  /** SQL's class 22 is for bad values, and P0 for errors that the query raises itself. */
  private static final Pattern DATA_ERROR = Pattern.compile("SQLSTATE: (22|P0)");

  private static final String OFF = "off";
  private static final String ON = "auto";

  private final RemoteSession session;
  private final ServerStatus status;
  private final SqlStatement statement;
  private final LogicalPlan parsed;
  private final Relation query;
  private @Nullable String analyzedPlan;
  private boolean triedWithoutCuts;
  private @Nullable QueryResult uncutAnswer;

  /** The server's refusal of a query. The session is still there. */
  private static final class QueryFailure extends Exception {
    private static final long serialVersionUID = 1;
    private final String mode;

    QueryFailure(String mode, Exception cause) {
      super(Errors.describe(cause), cause);
      this.mode = mode;
    }
  }

  /** The answer is null if the rows stayed on the server. */
  private record Run(double millis, @Nullable QueryResult answer) {}

  QueryComparison(
      RemoteSession session, ServerStatus status, SqlStatement statement, LogicalPlan parsed) {
    this.session = session;
    this.status = status;
    this.statement = statement;
    this.parsed = parsed;
    query = RemoteSession.sql(statement.sql());
  }

  QueryReport run(int runs) throws InterruptedException {
    boolean large = false;
    try {
      large = in(OFF, () -> isLarge(query));
      return compare(runs, large);
    } catch (QueryFailure failure) {
      return failed(failure, large);
    }
  }

  private QueryReport compare(int runs, boolean large) throws QueryFailure, InterruptedException {
    // The first run in each mode is not timed: it compiles classes and fills the caches of files.
    Relation checked = large ? Checksum.query(query, in(OFF, () -> session.schema(query))) : query;
    QueryResult expected = in(OFF, () -> session.collect(checked));
    QueryVerdict verdict = check(expected, in(ON, () -> session.collect(checked)), large);
    if (large) {
      time(OFF, true);
      time(ON, true);
    }
    status.awaitWarm();

    double[] off = new double[runs];
    double[] on = new double[runs];
    long before = -1;
    boolean sparkVaries = false;
    for (int at = 0; at < runs; at++) {
      Run spark = time(OFF, large);
      before = at == runs - 1 ? status.lastQuery().executionId() : before;
      Run kindling = time(ON, large);
      off[at] = spark.millis();
      on[at] = kindling.millis();
      if (spark.answer() != null && kindling.answer() != null) {
        sparkVaries = sparkVaries || !isRight(check(expected, spark.answer(), false));
        verdict = verdict.orWorse(check(expected, kindling.answer(), false));
      }
    }
    Coverage last = status.lastQuery();

    // Spark must still give its first answer after Kindling's last, or the data may have changed.
    if (!isRight(verdict)
        && (sparkVaries
            || !isRight(check(expected, in(OFF, () -> session.collect(checked)), large)))) {
      verdict = new QueryVerdict(Kind.UNCHECKED, "Spark's own answer changes from run to run");
    } else if (large && verdict.kind() == Kind.SAME) {
      verdict =
          new QueryVerdict(Kind.SAME, "the result is large, so the server computed its checksum");
    }
    return new QueryReport(
        statement.name(),
        verdict,
        new QueryReport.Timing(
            median(off), median(on), last.executionId() > before ? last : Coverage.NONE));
  }

  private boolean isLarge(Relation rows) {
    var head = Limit.newBuilder().setInput(rows).setLimit(MAX_ROWS + 1);
    long[] rowsAndBytes = new long[2];
    session.stream(
        Relation.newBuilder().setLimit(head).build(),
        batch -> {
          rowsAndBytes[0] += batch.getRowCount();
          rowsAndBytes[1] += batch.getData().size();
        });
    return rowsAndBytes[0] > MAX_ROWS || rowsAndBytes[1] > MAX_BYTES;
  }

  private Run time(String mode, boolean large) throws QueryFailure {
    return in(
        mode,
        () -> {
          long start = System.nanoTime();
          QueryResult answer = null;
          if (large) {
            session.discard(query);
          } else {
            answer = session.collect(query);
          }
          return new Run((System.nanoTime() - start) / 1e6, answer);
        });
  }

  private QueryVerdict check(QueryResult expected, QueryResult actual, boolean large)
      throws QueryFailure {
    if (expected.equals(actual)) {
      return QueryVerdict.SAME;
    }
    if (!expected.schema().equals(actual.schema())) {
      return new QueryVerdict(Kind.DIFFERENT, "the columns differ in name, type or nullability");
    }
    if (analyzedPlan == null) {
      analyzedPlan = in(OFF, () -> session.analyzedPlan(query));
    }
    var order = ResultOrder.of(parsed, expected.columns());
    var check = new AnswerCheck(order, statement.sql(), analyzedPlan);
    if (large) {
      return check.ofChecksums(Checksum.of(expected), Checksum.of(actual));
    }
    QueryVerdict verdict = check.ofRows(expected.rows(), actual.rows());
    if (verdict.kind() != Kind.LIMIT) {
      return verdict;
    }
    if (!triedWithoutCuts) {
      triedWithoutCuts = true;
      uncutAnswer = withoutCuts();
    }
    return uncutAnswer == null ? verdict : check.ofCut(uncutAnswer.rows(), actual.rows());
  }

  /** Spark's answer without the last LIMIT and OFFSET. Null if that is large, or cannot be had. */
  private @Nullable QueryResult withoutCuts() {
    Matcher cuts = LAST_CUTS.matcher(statement.sql());
    if (!cuts.find()) {
      return null;
    }
    Relation uncut = RemoteSession.sql(statement.sql().substring(0, cuts.start()));
    try {
      return in(OFF, () -> isLarge(uncut)) ? null : in(OFF, () -> session.collect(uncut));
    } catch (QueryFailure _) {
      // A row that the limit spared the query may raise an error.
      return null;
    }
  }

  /** An error in only one mode is a wrong answer. */
  private QueryReport failed(QueryFailure failure, boolean large) {
    if (failure.mode.equals(ON)) {
      try {
        time(OFF, large);
        return untimed(Kind.DIFFERENT, "only with Kindling on: " + failure.getMessage());
      } catch (QueryFailure both) {
        return untimed(Kind.FAILED, String.valueOf(both.getMessage()));
      }
    }
    try {
      time(ON, true);
    } catch (QueryFailure _) {
      return untimed(Kind.FAILED, String.valueOf(failure.getMessage()));
    }
    // A limit may end the query before the row that raises, and a lack of resources may pass.
    boolean isForData = DATA_ERROR.matcher(String.valueOf(failure.getMessage())).find();
    return untimed(
        isForData && !LIMIT.matcher(statement.sql()).find() ? Kind.DIFFERENT : Kind.UNCHECKED,
        "only with Kindling off: " + failure.getMessage());
  }

  private QueryReport untimed(Kind kind, String note) {
    return QueryReport.untimed(statement.name(), kind, note);
  }

  private <T> T in(String mode, Supplier<T> call) throws QueryFailure {
    session.setMode(mode);
    try {
      return call.get();
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      // This throws if the failure was the server's end, which no later query would survive.
      session.setMode(mode);
      throw new QueryFailure(mode, e);
    }
  }

  private static boolean isRight(QueryVerdict verdict) {
    return Boolean.TRUE.equals(verdict.same());
  }

  private static double median(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
