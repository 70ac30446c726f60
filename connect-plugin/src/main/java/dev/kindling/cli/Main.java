package dev.kindling.cli;

import dev.kindling.cli.compare.Compare;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The launcher's entry point. Whatever goes wrong ends as one line on stderr. */
@Command(
    name = "kindling",
    description = "Vector API kernels for an unmodified Apache Spark.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {Demo.class, Compare.class, Serve.class},
    footer = {
      "  site   Serves the benchmark site, or writes it as static files.",
      "For developers: build, format [--check], jdk, trial. See docs/commands.md."
    })
public final class Main {
  static final String LOG_PROPERTY = "log4j2.configurationFile";
  static final String LOG_SETTINGS = "dev/kindling/cli/log4j2.properties";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  private Main() {}

  public static void main(String[] args) {
    System.getProperties().putIfAbsent(LOG_PROPERTY, LOG_SETTINGS);
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        // An expression may start with a minus sign.
        .addSubcommand(new CommandLine(new Emit()).setUnmatchedOptionsArePositionalParams(true))
        // An argument that starts with @ is the user's text, not a file of more arguments.
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(
            (error, _) -> report(error.getCommandLine(), error, ExitCode.USAGE))
        .setExecutionExceptionHandler(
            (error, command, _) ->
                report(command, error, command.getCommandSpec().exitCodeOnExecutionException()));
  }

  private static int report(CommandLine command, Exception error, int exitCode) {
    command.getErr().println("kindling: " + Errors.describe(error));
    if (Boolean.getBoolean("kindling.trace")) {
      error.printStackTrace(command.getErr());
    }
    command.getErr().flush();
    return exitCode;
  }
}
