package dev.kindling.bench;

import static java.time.temporal.ChronoUnit.SECONDS;

import dev.kindling.bench.engines.Fleet;
import dev.kindling.bench.results.Checkout;
import dev.kindling.bench.results.Machine;
import dev.kindling.bench.results.Run;
import dev.kindling.bench.results.Table;
import dev.kindling.bench.suites.Bench;
import dev.kindling.bench.suites.Options;
import dev.kindling.bench.suites.Suite;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.SparkBuildInfo;

/** Runs suites one after another, writes a file for each, and prints the tables at the end. */
final class Runner {
  private final Path root;
  private final Path folder;
  private final Options options;
  private final PrintWriter out;
  private final Instant began = Instant.now();
  private String running = "";

  Runner(Path root, Path folder, Options options, PrintWriter out) {
    this.root = root;
    this.folder = folder;
    this.options = options;
    this.out = out;
  }

  /** Whether every case gave a time. A missed target is a result, not a failure. */
  boolean run(List<Suite> suites) throws IOException, InterruptedException {
    List<String> tables = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    List<String> offered = new ArrayList<>();
    Checkout checkout = Checkout.of(root);
    try (Fleet fleet = new Fleet(root, options.quick() ? 5 : 25, this::progress)) {
      for (Suite suite : suites) {
        running = suite.name();
        Instant started = Instant.now();
        Bench bench = new Bench(options, fleet, this::progress);
        suite.run(bench);
        Bench.checkNotInterrupted();
        offered.addAll(bench.offered());
        bench.failures().forEach(failure -> failures.add(suite.name() + ": " + failure));
        if (!bench.measurements().isEmpty()) {
          progress("wrote " + describe(suite, bench, fleet, started, checkout).writeTo(folder));
          tables.add(
              suite.name() + ": " + suite.question() + "\n" + Table.of(bench.measurements()));
        }
        fleet.endSuite();
      }
    }
    if (tables.isEmpty() && failures.isEmpty()) {
      throw new IllegalArgumentException(
          "--only matches none of the cases: " + String.join("; ", offered));
    }
    tables.forEach(table -> out.println("\n" + table));
    if (options.reduced() && !tables.isEmpty()) {
      out.println("\nThis run was reduced. The targets are stated for the full sizes.");
    }
    failures.forEach(failure -> out.println("\nFAILED " + failure));
    return failures.isEmpty();
  }

  private void progress(String line) {
    Duration elapsed = Duration.between(began, Instant.now());
    out.printf("%3d:%02d %s  %s%n", elapsed.toMinutes(), elapsed.toSecondsPart(), running, line);
  }

  private Run describe(Suite suite, Bench bench, Fleet fleet, Instant started, Checkout checkout)
      throws IOException {
    Map<String, String> engines = new TreeMap<>(fleet.peerVersions());
    engines.put("spark", SparkBuildInfo.spark_version());
    engines.put("kindling", System.getProperty("kindling.version", "unknown"));
    return new Run(
        Run.FORMAT,
        suite.name(),
        suite.question(),
        suite.method(),
        "mvn -pl bench-runner exec:java -Dexec.args=\""
            + suite.name()
            + options.asArguments()
            + '"',
        started.truncatedTo(SECONDS).toString(),
        Duration.between(started, Instant.now()).toSeconds(),
        options.reduced() || !bench.failures().isEmpty(),
        checkout.commit(),
        checkout.dirty(),
        Machine.current(),
        System.getProperty("java.vendor") + " " + Runtime.version(),
        bench.flags(),
        engines,
        bench.measurements());
  }
}
