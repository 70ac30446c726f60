package dev.kindling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.Engine;
import dev.kindling.plan.PlanReport;
import dev.kindling.spark.Settings;
import dev.kindling.spark.SparkRelease;
import dev.kindling.testing.Edge;
import dev.kindling.testing.Edge.Source;
import dev.kindling.testing.OneJob;
import dev.kindling.testing.Outcome;
import dev.kindling.testing.PlanInvariants;
import dev.kindling.testing.Tiers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The SQL cases against uncached stock Spark. By default a case runs three times, which between
 * them cover both sources, three of the tiers, and 2 and 200 shuffle partitions. One that Spark
 * shuffles or broadcasts also runs as one job. {@code -Dkindling.conformance=all} runs every
 * pairing of source and tier.
 */
class ConformanceTest {
  private static final String ROTATING = "rotating";
  private static final List<String> TIERS =
      List.of("fused", "primitives", "spark", ROTATING, "auto");
  private static final List<String> OTHER_TIERS =
      List.of("primitives", ROTATING, "primitives", "spark");
  private static final int FEW_PARTITIONS = 2;
  private static final int SPARKS_PARTITIONS = 200;
  private static final boolean EVERY_PAIRING =
      "all".equals(System.getProperty("kindling.conformance"));

  /** Keeps each set of settings to one session a source: making one costs more than a query. */
  private static final Map<List<Object>, SparkSession> SESSIONS = new HashMap<>();

  /** {@code onKernels} is set by "-- kernels: all", and demands that nothing is declined. */
  record Case(
      String name,
      List<String> settings,
      String raises,
      boolean ordered,
      boolean onKernels,
      String sql) {
    @Override
    public String toString() {
      return name;
    }
  }

  private record Run(Source source, String tier, int partitions) {}

  /** For each of the common cases that gives rows, whether a fused kernel took any. */
  private static final Map<String, Boolean> FUSED = new TreeMap<>();

  /** Of the cases in operators.sql, on the default tier: all their operators, and Kindling's. */
  private static int operators;

  private static int operatorsOnKindling;

  /** Of the cases that have an exchange and give rows: all, and those that ran as one job. */
  private static int staged;

  private static int inOneJob;

  @AfterAll
  static void mostCasesWithStagesRunAsOneJob() {
    if (System.getProperty("kindling.cases") == null) {
      System.out.printf("%d of %d cases with stages ran as one job%n", inOneJob, staged);
      assertThat(100.0 * inOneJob / staged).isGreaterThanOrEqualTo(60);
    }
  }

  @AfterAll
  static void mostOperatorsAreKindlings() {
    if (operators > 0 && System.getProperty("kindling.cases") == null) {
      System.out.printf("Kindling ran %d of %d operators%n", operatorsOnKindling, operators);
      assertThat(100.0 * operatorsOnKindling / operators).isGreaterThanOrEqualTo(85);
    }
  }

  @AfterAll
  static void kernelsRunInMostCommonCases() {
    if (System.getProperty("kindling.cases") == null) {
      long share = FUSED.values().stream().filter(ran -> ran).count() * 100 / FUSED.size();
      System.out.printf("Fused kernels ran in %d%% of %d cases%n", share, FUSED.size());
      assertThat(share).as("%s", FUSED).isGreaterThanOrEqualTo(80);
    }
  }

  static Stream<Case> cases() {
    return Stream.of("cases.sql", "functions.sql", "types.sql", "plans.sql", "operators.sql")
        .flatMap(file -> Stream.of(Edge.resource(file).split("\\R\\s*\\R")))
        .filter(text -> !values(text, "name").isEmpty())
        .map(ConformanceTest::parse)
        .filter(each -> each.name.matches(System.getProperty("kindling.cases", ".*")));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesStockSparksAnswer(Case each) {
    Outcome expected = withoutKindling(each, Source.PARQUET, FEW_PARTITIONS);
    assertThat(expected.error()).as(each.name + " on stock Spark").isEqualTo(each.raises);

    List<Run> runs = runs(each);
    runs.forEach(run -> check(each, run, expected));
    if (expected.isValid()
        && expected.plan().toString().matches("(?s).*(Exchange|TakeOrdered).*")) {
      for (Run run : EVERY_PAIRING ? runs : List.of(runs.getLast())) {
        checkInOneJob(each, run, expected);
      }
    }
  }

  private static void checkInOneJob(Case each, Run run, Outcome withFewPartitions) {
    SparkSession session = session(run.source, each, run.partitions);
    session.conf().set(Settings.ONE_JOB_MAX_ROWS, OneJob.MAX_ROWS);
    Outcome actual;
    try {
      actual = withKindling(each, run);
    } finally {
      session.conf().set(Settings.ONE_JOB_MAX_ROWS, "0");
    }
    String what = each.name + " as one job, " + run;
    checkAnswer(each, run, actual, withFewPartitions, what);
    assertThat(OneJob.raisedAlone(actual)).as(what + " raised an error").isFalse();
    staged += each.raises == null ? 1 : 0;
    inOneJob += OneJob.answered(actual) ? 1 : 0;
  }

  private static void checkAnswer(
      Case each, Run run, Outcome actual, Outcome withFewPartitions, String what) {
    // Few answers depend on the partitions, so Spark is asked again only if this one might.
    Outcome expected =
        run.partitions == FEW_PARTITIONS || actual.equals(withFewPartitions)
            ? withFewPartitions
            : withoutKindling(each, Source.PARQUET, run.partitions);
    if (each.ordered) {
      actual.assertSameInOrderAs(expected, what);
    } else {
      actual.assertSameAs(expected, what);
    }
  }

  /** The case's name decides what it gets of each choice, so that the cases share them out. */
  private static List<Run> runs(Case each) {
    int lot = each.name.hashCode();
    List<Source> sources =
        each.sql.contains("input_file_name") ? List.of(Source.PARQUET) : List.of(Source.values());
    if (EVERY_PAIRING) {
      List<Run> all = new ArrayList<>();
      for (String tier : TIERS) {
        for (Source source : sources) {
          all.add(new Run(source, tier, FEW_PARTITIONS));
          if (tier.equals("auto") || tier.equals("fused")) {
            all.add(new Run(source, tier, SPARKS_PARTITIONS));
          }
        }
      }
      return all;
    }
    List<Source> inTurn = (lot & 1) == 0 ? sources : sources.reversed();
    return List.of(
        new Run(inTurn.getFirst(), "fused", FEW_PARTITIONS),
        new Run(inTurn.getLast(), OTHER_TIERS.get((lot >> 1) & 3), FEW_PARTITIONS),
        new Run(inTurn.getLast(), "auto", SPARKS_PARTITIONS));
  }

  private static Outcome withoutKindling(Case each, Source source, int partitions) {
    SparkSession session = session(source, each, partitions);
    session.conf().set(Settings.MODE, "off");
    return Outcome.of(session, each.sql);
  }

  private static Outcome withKindling(Case each, Run run) {
    String tier = run.tier;
    SparkSession session = session(run.source, each, run.partitions);
    session.conf().set(Settings.TIER, tier.equals(ROTATING) ? "fused" : tier);
    session.conf().set(Settings.MODE, each.onKernels && !tier.equals("auto") ? "require" : "auto");
    try (var _ = Tiers.rotatingIf(tier.equals(ROTATING))) {
      return Outcome.of(session, each.sql);
    }
  }

  private static void check(Case each, Run run, Outcome withFewPartitions) {
    String tier = run.tier;
    Map<String, Long> before = Engine.shared().stats();
    Outcome actual = withKindling(each, run);
    Map<String, Long> after = Engine.shared().stats();

    checkAnswer(each, run, actual, withFewPartitions, each.name + ", " + run);
    if (each.raises == null) {
      checkPlan(each, run, actual, withFewPartitions);
    }
    if (tier.equals("auto")
        && each.raises == null
        && Edge.resource("operators.sql").contains("name: " + each.name + "\n")) {
      PlanReport report = PlanReport.of(actual.plan());
      operators += report.operators();
      operatorsOnKindling += report.operatorsOnKindling();
    }
    String counter = "rows_" + tier;
    if (tier.equals("fused")
        && each.raises == null
        && Edge.resource("cases.sql").contains("name: " + each.name + "\n")) {
      FUSED.merge(each.name, after.get(counter) > before.get(counter), Boolean::logicalAnd);
    }
    if (each.onKernels && each.raises == null && after.containsKey(counter)) {
      assertThat(after.get(counter))
          .as(each.name + ": " + counter)
          .isGreaterThan(before.get(counter));
    }
  }

  /** Spark must be run again for any plan but the oracle's, which is worth it for shuffles. */
  private static void checkPlan(Case each, Run run, Outcome actual, Outcome oracle) {
    String what = each.name + ", " + run;
    Supplier<SparkPlan> on = actual.planThen(() -> withKindling(each, run));
    Supplier<Outcome> off = () -> withoutKindling(each, run.source, run.partitions);
    if (run.source == Source.PARQUET && run.partitions == FEW_PARTITIONS) {
      PlanInvariants.assertHold(on, oracle.planThen(off), what);
    } else if (EVERY_PAIRING
        || (run.partitions == SPARKS_PARTITIONS
            && oracle.plan().toString().matches("(?s).*Exchange (hash|range).*"))) {
      PlanInvariants.assertHold(on, () -> off.get().plan(), what);
    } else {
      PlanInvariants.assertSlotsAreUnseen(actual.plan(), what);
    }
  }

  private static SparkSession session(Source source, Case each, int partitions) {
    List<String> settings = new ArrayList<>(List.of("spark.sql.shuffle.partitions=" + partitions));
    settings.addAll(each.settings);
    return SESSIONS.computeIfAbsent(
        List.of(source, settings), _ -> Edge.session(source, settings.toArray(String[]::new)));
  }

  private static Case parse(String text) {
    List<String> onThisSpark =
        values(text, "raises on " + SparkRelease.CURRENT.name().substring(1).replace('_', '.'));
    List<String> raises = onThisSpark.isEmpty() ? values(text, "raises") : onThisSpark;
    return new Case(
        values(text, "name").getFirst(),
        values(text, "set"),
        raises.isEmpty() ? null : raises.getFirst(),
        text.lines().anyMatch(line -> line.strip().equals("-- ordered")),
        values(text, "kernels").contains("all"),
        text.lines().filter(line -> !line.startsWith("--")).collect(Collectors.joining("\n")));
  }

  private static List<String> values(String text, String key) {
    String prefix = "-- " + key + ":";
    return text.lines()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()).strip())
        .toList();
  }
}
