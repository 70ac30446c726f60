package dev.kindling.cli.compare;

import dev.kindling.cli.ServerProcess;
import dev.kindling.cli.compare.QueryVerdict.Kind;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code kindling compare}. */
@Command(
    name = "compare",
    description = "Runs your SQL files with Kindling off and on, and checks the answers.",
    exitCodeOnExecutionException = Compare.NOT_COMPARED,
    footer =
        "Exits with 1 if an answer differs, and 2 if it could not compare. See docs/compare.md.")
public final class Compare implements Callable<Integer> {
  static final int DIFFERENT = 1;
  static final int NOT_COMPARED = 2;
  private static final int MAX_RUNS = 1000;

  @Option(
      names = "--remote",
      paramLabel = "URL",
      description = "Your server, such as sc://host:15002. Without it, one is started.")
  @Nullable String remote;

  @Option(
      names = "--setup",
      paramLabel = "FILE",
      description = "Statements to run once, first. Only these may write.")
  List<Path> setupFiles = new ArrayList<>();

  @Option(names = "--runs", paramLabel = "N", description = "Timed runs in each mode (3).")
  int runs = 3;

  @Option(names = "--json", description = "Prints JSON in place of a table.")
  boolean json;

  @Parameters(paramLabel = "FILE.sql", arity = "1..*", description = "The queries.")
  List<Path> files = new ArrayList<>();

  @Spec @Nullable CommandSpec spec;

  private final List<QueryReport> reports = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (runs < 1 || runs > MAX_RUNS) {
      throw new IllegalArgumentException("--runs must be from 1 to " + MAX_RUNS + ", not " + runs);
    }
    List<SqlStatement> setup = SqlScript.read(setupFiles, this::progress);
    List<SqlStatement> statements =
        SqlScript.read(files, files.size() == 1 ? _ -> {} : this::progress);
    if (statements.isEmpty()) {
      throw new IllegalArgumentException(
          "there is no statement in " + (files.size() == 1 ? files.getFirst() : "these files"));
    }
    try {
      if (remote != null) {
        compare(remote, setup, statements);
      } else {
        progress("Starting a Spark Connect server with the plugin");
        try (ServerProcess server = ServerProcess.kindling().start()) {
          compare(server.url(), setup, statements);
        }
      }
    } finally {
      // Also after losing the server, for the queries that were done by then.
      if (!reports.isEmpty()) {
        PrintWriter out = Objects.requireNonNull(spec).commandLine().getOut();
        out.print(json ? ReportFormat.json(reports) : ReportFormat.table(reports));
        out.flush();
      }
    }
    if (reports.stream().anyMatch(report -> report.verdict().kind() == Kind.DIFFERENT)) {
      return DIFFERENT;
    }
    if (reports.stream().allMatch(report -> report.timing() == null)) {
      throw new IllegalArgumentException("no query could be compared");
    }
    return ExitCode.OK;
  }

  private void compare(String url, List<SqlStatement> setup, List<SqlStatement> statements)
      throws IOException, InterruptedException {
    try (RemoteSession session = RemoteSession.open(url)) {
      Workload workload = new Workload(session, this::progress);
      workload.setUp(setup);
      workload.compare(statements, runs, reports::add);
    }
  }

  private void progress(String line) {
    Objects.requireNonNull(spec).commandLine().getErr().println(line);
  }
}
