package dev.kindling.bench;

import static java.util.stream.Collectors.joining;

import dev.kindling.bench.engines.Fleet;
import dev.kindling.bench.suites.Options;
import dev.kindling.bench.suites.Suite;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The runner's command line. */
@Command(
    name = "bench-runner",
    customSynopsis = "mvn -pl bench-runner exec:java [-Dexec.args=\"SUITE... OPTION...\"]",
    description = "Runs benchmark suites, and writes a results file for each.",
    sortOptions = false,
    usageHelpWidth = 100)
public final class Main implements Callable<Integer> {
  private static final String ALL = "all";

  /** The smallest input, the keys that grouping warms up on, is an eightieth of the rows. */
  private static final long LEAST_ROWS = 1000;

  private static final BigDecimal LEAST_SCALE = new BigDecimal("0.01");

  @Parameters(
      paramLabel = "SUITE",
      description = "Those below, or 'all'. By default codegen and cold-start.")
  List<String> names = new ArrayList<>();

  @Option(names = "--quick", description = "Fewer rows and samples.")
  boolean quick;

  @Option(names = "--peers", description = "Adds Comet, and DuckDB where a suite has it.")
  boolean peers;

  @Option(names = "--out", paramLabel = "DIR", description = "Where the files go (results).")
  @Nullable Path out;

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Just the cases whose label it matches, such as 'entries=16|chains'.")
  @Nullable Pattern only;

  @Option(names = "--rows", paramLabel = "N", description = "Rows of the large tables (20000000).")
  @Nullable Long rows;

  @Option(names = "--scale", paramLabel = "SF", description = "The scale of tpch and tpcds.")
  @Nullable BigDecimal scale;

  @Option(
      names = "--budget",
      paramLabel = "SECONDS",
      description = "How long each engine is timed on a repeated query; it runs 3 times at least.")
  @Nullable Integer budget;

  @Option(
      names = "--samples",
      paramLabel = "N",
      description = "How often each engine is timed on a repeated query, in place of a budget.")
  @Nullable Integer samples;

  @Option(
      names = "--warm-ups",
      paramLabel = "N",
      description = "How often each engine runs a repeated query before it is timed.")
  @Nullable Integer warmUps;

  @Option(
      names = "--without",
      paramLabel = "ENTRANT",
      split = ",",
      description = "Leaves out avx2, interpreted, comet, duckdb or stock.")
  List<String> without = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this.")
  boolean help;

  private final Path root;
  private final CommandLine commandLine;

  Main(Path root) {
    this.root = root;
    this.commandLine = new CommandLine(this);
  }

  public static void main(String[] args) {
    // Spark's libraries would otherwise log to the console between the lines of progress.
    System.setProperty("log4j2.configurationFile", "dev/kindling/bench/log4j2.properties");
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
    Path root = Path.of(System.getProperty("kindling.root", "")).toAbsolutePath();
    System.exit(new Main(root).commandLine().execute(args));
  }

  CommandLine commandLine() {
    commandLine
        .getCommandSpec()
        .usageMessage()
        .footerHeading("%nSuites:%n")
        .footer(
            Suite.all().stream()
                .map(suite -> "  " + suite.name() + "%n      " + suite.question())
                .toArray(String[]::new));
    return commandLine
        .setParameterExceptionHandler((e, _) -> fail(e, ExitCode.USAGE))
        .setExecutionExceptionHandler(
            (e, _, _) ->
                fail(
                    e, e instanceof IllegalArgumentException ? ExitCode.USAGE : ExitCode.SOFTWARE));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Suite> suites =
        (names.isEmpty() ? Stream.of("codegen", "cold-start") : names.stream())
            .flatMap(Main::suitesNamed)
            .toList();
    require(rows == null || rows >= LEAST_ROWS, "--rows must be at least " + LEAST_ROWS);
    require(
        scale == null || scale.compareTo(LEAST_SCALE) >= 0,
        "--scale must be at least " + LEAST_SCALE);
    require(budget == null || budget > 0, "--budget must be at least 1");
    require(samples == null || samples > 0, "--samples must be at least 1");
    require(samples == null || budget == null, "give --samples or --budget, not both");
    require(warmUps == null || warmUps >= 0, "--warm-ups must be at least 0");
    require(
        Options.OPTIONAL.containsAll(without),
        "--without takes " + String.join(", ", Options.OPTIONAL));
    require(
        !without.contains(Fleet.STOCK) || (peers && !without.contains(Fleet.COMET)),
        "--without stock needs Comet, from --peers, to check the answers against");
    // Now, and not after an hour of measuring.
    Path folder = out != null ? out : root.resolve("results");
    require(
        (Files.isDirectory(folder) || folder.toFile().mkdirs()) && Files.isWritable(folder),
        "--out must be a folder that can be written to, and " + folder + " is not");
    require(
        Files.exists(root.resolve("connect-plugin/target/kindling.jar")),
        "kindling.jar is not built; run 'mvn install -DskipTests'");

    Options options =
        new Options(
            quick,
            peers,
            only,
            rows,
            scale,
            budget == null ? null : Duration.ofSeconds(budget),
            samples,
            warmUps,
            without);
    boolean passed = new Runner(root, folder, options, commandLine.getOut()).run(suites);
    return passed ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static Stream<Suite> suitesNamed(String name) {
    List<Suite> found =
        Suite.all().stream().filter(it -> name.equals(ALL) || name.equals(it.name())).toList();
    String known = Suite.all().stream().map(Suite::name).collect(joining(", "));
    require(!found.isEmpty(), "no suite is named '" + name + "'; there are " + known);
    return found.stream();
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  private int fail(Exception e, int status) {
    String reason =
        e instanceof IOException || e.getMessage() == null ? e.toString() : e.getMessage();
    commandLine.getErr().println("bench-runner: " + reason.lines().findFirst().orElse(reason));
    return status;
  }
}
