package dev.kindling.bench.suites;

import static dev.kindling.bench.engines.Fleet.KINDLING;
import static dev.kindling.bench.results.Unit.MICROS;
import static java.util.stream.Collectors.joining;

import dev.kindling.bench.micro.CodegenBenchmark;
import dev.kindling.bench.micro.Forks.Iterations;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a class costs, by Janino and by the emitter. */
final class Codegen implements Suite {
  private static final String ENTRIES = "entries";
  private static final List<Integer> SIZES = List.of(1, 4, 16, 64);

  @Override
  public String name() {
    return "codegen";
  }

  @Override
  public String question() {
    return "What does it cost to make a class, and to find it in the cache?";
  }

  @Override
  public String method() {
    return """
        JMH, with the two sides taking turns fork by fork. Both start from the same new Catalyst \
        trees of the ladder, each entry with its own constant. Janino's side is Spark's generator \
        of an unsafe projection, with new constants to defeat its cache; Kindling's translates, \
        emits and loads the fused class. A hit repeats the constants. The sizes share a fork and \
        take turns by iteration; a sample is one iteration's mean. After each, the class must agree \
        with Spark's interpreter, and every call must have made a class, or for hits none. Janino's \
        forks warm up twice as long as Kindling's.""";
  }

  @Override
  public void run(Bench bench) throws InterruptedException {
    bench.measureTogether(cases("make a class"), cases -> race(bench, cases, false, 5));
    bench.measureTogether(cases("cache hit"), cases -> race(bench, cases, true, 40));
  }

  private static List<Case> cases(String benchmark) {
    return SIZES.stream().map(size -> Case.of(benchmark, MICROS).with(ENTRIES, size)).toList();
  }

  private static List<Measurement> race(Bench bench, List<Case> cases, boolean hit, double target) {
    List<Double> janino = new ArrayList<>();
    List<Double> kindling = new ArrayList<>();
    for (int fork = 0; fork < bench.options().pick(hit ? 1 : 2, 1); fork++) {
      janino.addAll(fork(bench, cases, false, hit));
      kindling.addAll(fork(bench, cases, true, hit));
    }
    List<Measurement> all = new ArrayList<>();
    for (int at = 0; at < cases.size(); at++) {
      Case of = cases.get(at);
      all.addAll(
          Compare.toFirst(
              Stream.of(
                  of.measured("janino", everyNth(janino, at, cases.size())),
                  of.measured(KINDLING, everyNth(kindling, at, cases.size()))),
              target));
    }
    return all;
  }

  private static List<Double> fork(Bench bench, List<Case> cases, boolean kindling, boolean hit) {
    bench.say("  a fork for " + (kindling ? KINDLING : "janino"));
    Options options = bench.options();
    // Janino's times go on falling for about 15 s on a slow machine, and would flatter Kindling.
    Duration warmUp =
        Duration.ofSeconds(options.pick(20, 8)).dividedBy(hit ? 2 : 1).dividedBy(kindling ? 2 : 1);
    int warmUps = 4 * cases.size();
    String sizes = cases.stream().map(it -> it.parameters().get(ENTRIES)).collect(joining(","));
    return bench
        .forks()
        .run(
            CodegenBenchmark.class,
            Map.of("kindling", "" + kindling, "hit", "" + hit, "sizes", sizes),
            new Iterations(warmUps, warmUp.dividedBy(warmUps)),
            new Iterations(
                (hit ? 5 : 3) * cases.size(),
                Duration.ofMillis(hit ? 100 : options.pick(250, 150))));
  }

  private static List<Double> everyNth(List<Double> scores, int first, int n) {
    return IntStream.range(0, scores.size() / n).mapToObj(i -> scores.get(first + i * n)).toList();
  }
}
