package dev.kindling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Tier;
import dev.kindling.support.Settings;
import dev.kindling.testing.Edge;
import dev.kindling.testing.Edge.Source;
import dev.kindling.testing.Outcome;
import dev.kindling.testing.Tiers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The SQL cases against uncached stock Spark. By default each case runs from both sources and on
 * every tier, but not in every pairing of the two; {@code -Dkindling.conformance=all} runs those.
 */
class ConformanceTest {
  private static final String ROTATING = "rotating";
  private static final List<String> TIERS =
      List.of("fused", "primitives", "spark", ROTATING, "auto");
  private static final boolean EVERY_PAIRING =
      "all".equals(System.getProperty("kindling.conformance"));

  /** Keeps each set of settings to one session a source: making one costs more than a query. */
  private static final Map<List<Object>, SparkSession> SESSIONS = new HashMap<>();

  /** {@code onKernels} is set by "-- kernels: all", and demands that nothing is declined. */
  record Case(String name, List<String> settings, String raises, boolean onKernels, String sql) {
    @Override
    public String toString() {
      return name;
    }
  }

  /** For each of the common cases that gives rows, whether a fused kernel took any. */
  private static final Map<String, Boolean> FUSED = new TreeMap<>();

  @AfterAll
  static void kernelsRunInMostCommonCases() {
    if (System.getProperty("kindling.cases") == null) {
      long share = FUSED.values().stream().filter(ran -> ran).count() * 100 / FUSED.size();
      System.out.printf("Fused kernels ran in %d%% of %d cases%n", share, FUSED.size());
      assertThat(share).as("%s", FUSED).isGreaterThanOrEqualTo(80);
    }
  }

  static Stream<Case> cases() {
    return Stream.of("cases.sql", "functions.sql", "types.sql", "plans.sql")
        .flatMap(file -> Stream.of(Edge.resource(file).split("\\R\\s*\\R")))
        .filter(text -> !values(text, "name").isEmpty())
        .map(ConformanceTest::parse)
        .filter(each -> each.name.matches(System.getProperty("kindling.cases", ".*")));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesStockSparksAnswer(Case each) {
    SparkSession stock = session(Source.PARQUET, each);
    stock.conf().set(Settings.MODE, "off");
    Outcome expected = Outcome.of(stock, each.sql);
    stock.conf().set(Settings.MODE, "auto");
    assertThat(expected.error()).as(each.name + " on stock Spark").isEqualTo(each.raises);

    List<Source> sources =
        each.sql.contains("input_file_name") ? List.of(Source.PARQUET) : List.of(Source.values());
    boolean hasKernels = false;
    for (int tier = 0; tier < TIERS.size(); tier++) {
      for (int source = 0; source < sources.size(); source++) {
        boolean itsTurn =
            (tier + Math.floorMod(each.name.hashCode(), 2)) % sources.size() == source;
        // Once both sources have shown no kernel, the tier can make no difference.
        boolean tells = tier < 2 || (hasKernels && !TIERS.get(tier).equals("auto"));
        if (EVERY_PAIRING || (itsTurn && tells)) {
          hasKernels |= check(each, sources.get(source), TIERS.get(tier), expected);
        }
      }
    }
  }

  /** Returns whether the case has one of Kindling's operators. */
  private static boolean check(Case each, Source source, String tier, Outcome expected) {
    SparkSession session = session(source, each);
    session.conf().set(Settings.TIER, tier.equals(ROTATING) ? "fused" : tier);
    session.conf().set(Settings.MODE, each.onKernels && !tier.equals("auto") ? "require" : "auto");
    Map<String, Long> before = Engine.shared().stats();
    try (var _ = Tiers.rotatingIf(tier.equals(ROTATING))) {
      Outcome.of(session, each.sql)
          .assertSameAs(expected, each.name + " from " + source + " on " + tier);
    }
    Map<String, Long> after = Engine.shared().stats();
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
    return Stream.of(Tier.values()).anyMatch(t -> after.get("rows_" + t) > before.get("rows_" + t));
  }

  private static SparkSession session(Source source, Case each) {
    return SESSIONS.computeIfAbsent(
        List.of(source, each.settings),
        _ -> Edge.session(source, each.settings.toArray(String[]::new)));
  }

  private static Case parse(String text) {
    List<String> raises = values(text, "raises");
    return new Case(
        values(text, "name").getFirst(),
        values(text, "set"),
        raises.isEmpty() ? null : raises.getFirst(),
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
