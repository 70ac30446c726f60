package dev.kindling.bench.suites;

import static java.util.stream.Collectors.joining;

import dev.kindling.bench.engines.Engine;
import dev.kindling.bench.engines.Fleet;
import dev.kindling.bench.micro.Forks;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import dev.kindling.bench.results.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One suite's run in progress: its engines, and what has been measured or has failed so far. */
public final class Bench {
  /** Measures a case or several, or throws why it cannot. */
  interface Trial<C> {
    List<Measurement> run(C of) throws Exception;
  }

  private final Options options;
  private final Fleet fleet;
  private final Consumer<String> progress;
  private final Set<String> offered = new LinkedHashSet<>();
  private final List<Measurement> measurements = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();
  private List<String> flags = List.of();

  public Bench(Options options, Fleet fleet, Consumer<String> progress) {
    this.options = options;
    this.fleet = fleet;
    this.progress = progress;
  }

  /** Throws once the JVM has been told to end: what fails from then on is no result. */
  public static void checkNotInterrupted() throws InterruptedException {
    try {
      // No such hook exists. The call is refused during shutdown, which is the only way to ask.
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
    } catch (IllegalStateException _) {
      throw new InterruptedException("interrupted");
    }
  }

  public List<Measurement> measurements() {
    return measurements;
  }

  /** Each case that gave no time, with the reason. */
  public List<String> failures() {
    return failures;
  }

  /** The label of every case, selected or not. */
  public List<String> offered() {
    return List.copyOf(offered);
  }

  /** What the JVMs that were measured had in common. */
  public List<String> flags() {
    return flags;
  }

  /** Asking for it, or for {@link #forks}, decides which flags the results file records. */
  Fleet fleet() {
    flags = Fleet.flags();
    return fleet;
  }

  /** Those of Comet and DuckDB that the options ask for. */
  List<Engine> peers() throws IOException, InterruptedException {
    List<Engine> peers = new ArrayList<>();
    if (options.hasPeer(Fleet.COMET)) {
      peers.add(fleet().comet());
    }
    if (options.hasPeer(Fleet.DUCKDB)) {
      peers.add(fleet().duckDb());
    }
    return peers;
  }

  Forks forks() {
    flags = Forks.FLAGS;
    return new Forks(fleet.installation().folder().resolve("jvm.options"));
  }

  Options options() {
    return options;
  }

  void say(String line) {
    progress.accept(line);
  }

  /** Runs a case if it is selected. One that fails records nothing, and the others still run. */
  void measure(Case of, Trial<Case> trial) throws InterruptedException {
    measureTogether(List.of(of), _ -> trial.run(of));
  }

  /** The same for cases that one trial measures. It is given those that are selected. */
  void measureTogether(List<Case> cases, Trial<List<Case>> trial) throws InterruptedException {
    cases.forEach(of -> offered.add(of.label()));
    run(cases.stream().filter(options::selects).toList(), trial);
  }

  /** The same for a case that is part of a sum. Selecting the sum selects all its parts. */
  void measurePart(Case of, Case sum, Trial<Case> trial) throws InterruptedException {
    Stream.of(sum, of).map(Case::label).forEach(offered::add);
    if (options.selects(of) || options.selects(sum)) {
      run(List.of(of), _ -> trial.run(of));
    }
  }

  /** Reports what gave no result, while its case goes on. */
  void fail(String what, Exception e) {
    String reason = e.getMessage() == null ? e.toString() : e.getMessage();
    String firstLine = reason.lines().findFirst().orElse(reason);
    failures.add(what + ": " + firstLine);
    say("  FAILED: " + firstLine);
  }

  private void run(List<Case> selected, Trial<List<Case>> trial) throws InterruptedException {
    if (selected.isEmpty()) {
      return;
    }
    String label = selected.stream().map(Case::label).collect(joining("; "));
    say(label);
    try {
      List<Measurement> taken = trial.run(selected);
      checkNotInterrupted();
      measurements.addAll(taken);
      say(taken.stream().map(Table::brief).collect(joining("; ", "  ", "")));
    } catch (Exception e) {
      checkNotInterrupted();
      fail(label, e);
    } finally {
      fleet.endCase();
    }
  }

  /** Adds what follows from cases already measured. */
  void derive(List<Measurement> derived) {
    measurements.addAll(derived);
  }
}
