package dev.kindling.bench.suites;

import static dev.kindling.bench.engines.Fleet.AVX2;
import static dev.kindling.bench.engines.Fleet.COMET;
import static dev.kindling.bench.engines.Fleet.KINDLING;
import static dev.kindling.bench.engines.Fleet.STOCK;
import static dev.kindling.bench.results.Unit.MILLIS;
import static dev.kindling.bench.results.Unit.PERCENT;
import static dev.kindling.bench.suites.Compare.NO_SLOWER;

import dev.kindling.bench.engines.Answer;
import dev.kindling.bench.engines.Engine;
import dev.kindling.bench.engines.Operators;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.race.Entrant;
import dev.kindling.bench.race.Laps;
import dev.kindling.bench.race.Pace;
import dev.kindling.bench.race.Race;
import dev.kindling.bench.race.Referee;
import dev.kindling.bench.results.Case;
import dev.kindling.bench.results.Measurement;
import dev.kindling.bench.results.Unit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whole queries that are measured one by one and summed: against stock Spark, against Comet, and by
 * the operators that Kindling left to Spark. An engine that fails on a query loses that time alone.
 */
final class QuerySet {
  static final int FEW_PARTITIONS = 2;
  static final int SPARKS_PARTITIONS = 200;

  /**
   * What the sums must reach.
   *
   * @param percentInSpark the greatest share of the operators that may stay in Spark
   */
  record Targets(@Nullable Double overStock, double overComet, @Nullable Double percentInSpark) {}

  /** Gives a query, once the engines have its tables. */
  interface Source {
    Query prepare(String name, List<Engine> engines) throws Exception;
  }

  /** The engines, running. It is asked for each query, since a server may have died. */
  interface Engines {
    List<Engine> get() throws Exception;
  }

  private final Bench bench;
  private final String each;
  private final Case summed;
  private final Targets targets;
  private final Map<String, String> settings;
  private final List<Map<String, Double>> medians = new ArrayList<>();
  private final List<Operators> operators = new ArrayList<>();

  /**
   * Nothing is measured yet.
   *
   * @param each the benchmark of a single query, which also gets the parameters of the sum
   */
  QuerySet(Bench bench, String each, Case summed, int partitions, Targets targets) {
    this.bench = bench;
    this.each = each;
    this.summed = summed;
    this.targets = targets;
    this.settings =
        partitions == FEW_PARTITIONS
            ? Map.of()
            : Map.of("spark.sql.shuffle.partitions", Integer.toString(partitions));
  }

  /** Stock Spark and Kindling, and Comet if peers are asked for. */
  static List<Engine> sparks(Bench bench) throws Exception {
    List<Engine> engines = new ArrayList<>();
    if (bench.options().has(STOCK)) {
      engines.add(bench.fleet().stock());
    }
    engines.add(bench.fleet().kindling());
    if (bench.options().hasPeer(COMET)) {
      engines.add(bench.fleet().comet());
    }
    return engines;
  }

  /**
   * Measures the queries that are selected, or all if their sum is.
   *
   * @param whole how many queries the targets are stated for
   */
  void measure(List<String> names, int whole, Engines engines, Source source, Pace pace)
      throws InterruptedException {
    for (String name : names) {
      Map<String, String> parameters = new LinkedHashMap<>(Map.of("query", name));
      parameters.putAll(summed.parameters());
      bench.measurePart(
          new Case(each, parameters, MILLIS),
          summed,
          of -> {
            List<Engine> running = engines.get();
            return race(of, running, source.prepare(name, running), pace);
          });
    }
    bench.derive(sums(whole));
  }

  private List<Measurement> race(Case of, List<Engine> engines, Query query, Pace pace)
      throws Exception {
    List<Laps> finished =
        Race.runSurvivors(
            engines.stream().map(engine -> Entrant.of(engine, query).with(settings)).toList(),
            pace,
            new Referee(),
            (entrant, error) -> bench.fail(of.label() + " on " + entrant.variant(), error));
    List<Laps> laps =
        query.output() == null ? finished : thatWroteTheSame(of, query.output(), finished);
    Map<String, Double> times = new LinkedHashMap<>();
    laps.forEach(it -> times.put(it.variant(), it.median()));
    medians.add(times);

    List<Measurement> taken = laps.stream().map(it -> it.in(of)).toList();
    List<Measurement> all = new ArrayList<>(Compare.toStock(taken, NO_SLOWER));
    all.addAll(pair(againstComet(of), taken, COMET, KINDLING, NO_SLOWER));
    if (times.containsKey(KINDLING)) {
      Optional<Operators> counted = countOperators(of);
      counted.ifPresent(operators::add);
      counted.ifPresent(it -> all.add(inSpark(of, it)));
      counted.map(Operators::reasons).filter(it -> !it.isEmpty()).ifPresent(this::explain);
    }
    return all;
  }

  /** Stock Spark reads every engine's files. The first engine's are the oracle. */
  private List<Laps> thatWroteTheSame(Case of, Path output, List<Laps> all) throws Exception {
    Engine reader = bench.fleet().stock();
    List<Laps> same = new ArrayList<>();
    Answer expected = null;
    for (Laps laps : all) {
      try {
        Answer written = reader.run(Query.checksum(output.resolve(laps.variant())));
        if (expected != null && !expected.equals(written)) {
          throw new IllegalStateException(
              "it wrote %s, and %s %s"
                  .formatted(written.rows(), same.getFirst().variant(), expected.rows()));
        }
        expected = written;
        same.add(laps);
      } catch (RuntimeException e) {
        bench.fail(of.label() + " on " + laps.variant(), e);
      }
    }
    return same;
  }

  private void explain(String reasons) {
    bench.say("  left to Spark: " + reasons);
  }

  private Optional<Operators> countOperators(Case of) throws Exception {
    try {
      return Optional.of(bench.fleet().kindling().lastQuery());
    } catch (RuntimeException e) {
      bench.fail("the operators of " + of.label(), e);
      return Optional.empty();
    }
  }

  private List<Measurement> sums(int whole) {
    List<Measurement> all = new ArrayList<>();
    List<Measurement> withStock = totals(bench.options().has(STOCK) ? STOCK : KINDLING, whole);
    all.addAll(Compare.toStock(withStock, target(withStock, targets.overStock)));
    if (!withStock.isEmpty()) {
      Case narrow = suffixed(withStock.getFirst().ofCase(), ", with AVX2", MILLIS);
      all.addAll(pair(narrow, withStock, STOCK, AVX2, target(withStock, 1.0)));
    }
    List<Measurement> withComet = totals(COMET, whole);
    if (!withComet.isEmpty()) {
      Case of = againstComet(withComet.getFirst().ofCase());
      all.addAll(pair(of, withComet, COMET, KINDLING, target(withComet, targets.overComet)));
    }
    if (operators.size() > 1) {
      Operators total = operators.stream().reduce(Operators::plus).orElseThrow();
      Measurement share = inSpark(sumOf(operators.size(), whole), total);
      Double limit = operators.size() == whole ? targets.percentInSpark : null;
      all.add(limit == null ? share : share.atMost(limit));
    }
    return all;
  }

  /**
   * Over the queries that both Kindling and the baseline answered, for each engine that did too.
   */
  private List<Measurement> totals(String baseline, int whole) {
    List<Map<String, Double>> shared =
        medians.stream()
            .filter(it -> it.containsKey(baseline) && it.containsKey(KINDLING))
            .toList();
    if (shared.size() < 2) {
      return List.of();
    }
    Case of = sumOf(shared.size(), whole);
    return shared.getFirst().keySet().stream()
        .filter(variant -> shared.stream().allMatch(it -> it.containsKey(variant)))
        .map(
            variant -> {
              double sum =
                  shared.stream().mapToDouble(it -> Objects.requireNonNull(it.get(variant))).sum();
              return of.measured(variant, List.of(sum));
            })
        .toList();
  }

  /** A sum that lacks queries says so, which also keeps it out of the whole sum's history. */
  private Case sumOf(int queries, int whole) {
    return queries == whole ? summed : summed.with("queries", queries + " of " + whole);
  }

  private @Nullable Double target(List<Measurement> totals, @Nullable Double ofWhole) {
    return totals.stream().allMatch(it -> it.ofCase().equals(summed)) ? ofWhole : null;
  }

  /** Two of the variants again, as a case of their own, if both have a time. */
  private static List<Measurement> pair(
      Case of, List<Measurement> all, String baseline, String variant, @Nullable Double target) {
    List<Measurement> two =
        Stream.of(baseline, variant)
            .flatMap(name -> all.stream().filter(it -> it.variant().equals(name)))
            .map(it -> of.measured(it.variant(), it.samples()).on(it.tier()))
            .toList();
    return two.size() < 2 ? List.of() : Compare.toFirst(two.stream(), variant, target);
  }

  private static Case againstComet(Case of) {
    return suffixed(of, ", against Comet", MILLIS);
  }

  private static Measurement inSpark(Case of, Operators operators) {
    return suffixed(of, ", operators left to Spark", PERCENT)
        .measured(KINDLING, List.of(operators.percentInSpark()));
  }

  private static Case suffixed(Case of, String suffix, Unit unit) {
    return of.as(of.benchmark() + suffix, unit);
  }
}
