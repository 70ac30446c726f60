package dev.kindling.queries;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.spark.Settings;
import dev.kindling.testing.LocalSpark;
import dev.kindling.testing.OneJob;
import dev.kindling.testing.Outcome;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Seeded whole queries against a Spark without the plugin. Each difference is printed when it is
 * found, and the run goes on. {@code docs/internals/testing.md} says how to steer a run.
 */
final class RandomQueriesTest {
  private static final long FIRST_SEED = Long.getLong("kindling.queries.seed", 1);
  private static final Long SECONDS = Long.getLong("kindling.queries.seconds");
  private static final int COUNT =
      Integer.getInteger("kindling.queries", SECONDS == null ? 6 : Integer.MAX_VALUE);
  private static final Pattern WANTED =
      Pattern.compile(System.getProperty("kindling.queries.matching", ""));

  /** Past this many seeds in a row, the pattern is taken to match nothing. */
  private static final int MOST_SKIPPED = 100_000;

  private static final Pattern OPERATOR = Pattern.compile("\\bKindling[A-Z]\\w*");

  private final Map<String, Integer> tally = new TreeMap<>();
  private final List<Long> failedSeeds = new ArrayList<>();

  @Test
  void giveStockSparksAnswers(@TempDir Path folder) throws Exception {
    int queries = 0;
    try (StockSpark stock = new StockSpark(folder)) {
      SparkSession kindling = LocalSpark.session();
      stock.awaitTables();
      Tables.open(kindling, folder, true);
      try {
        Instant end = SECONDS == null ? Instant.MAX : Instant.now().plusSeconds(SECONDS);
        for (long seed = FIRST_SEED; queries < COUNT && Instant.now().isBefore(end); queries++) {
          RandomQuery query = nextWanted(seed);
          difference(query, kindling, stock).ifPresent(found -> report(query, found));
          seed = query.seed() + 1;
        }
      } finally {
        Tables.close(kindling);
      }
    }
    System.out.printf("%d random queries from seed %d: %s%n", queries, FIRST_SEED, tally);
    assertThat(failedSeeds).as("the seeds of the queries that are printed above").isEmpty();
    if (queries >= 20) {
      assertThat(tally.get("with rows")).isGreaterThan(queries / 3);
      assertThat(tally.get("on Kindling")).isGreaterThan(queries / 2);
      assertThat(tally.get("in one job")).isGreaterThan(queries / 5);
    }
  }

  private static RandomQuery nextWanted(long from) {
    for (long seed = from; seed < from + MOST_SKIPPED; seed++) {
      RandomQuery query = RandomQuery.of(seed);
      if (WANTED.matcher(query.toString()).find()) {
        return query;
      }
    }
    throw new IllegalArgumentException("no query matches " + WANTED);
  }

  private Optional<String> difference(RandomQuery query, SparkSession kindling, StockSpark stock)
      throws Exception {
    // The answer does not depend on the tuning, so the oracle may take the quickest plan.
    Map<String, String> quickest = new TreeMap<>(query.meaning());
    quickest.put("spark.sql.shuffle.partitions", "1");
    quickest.put("spark.sql.adaptive.enabled", "false");
    stock.ask(quickest, query.sql());
    Map<String, String> settings = query.settings();
    settings.put(Settings.TIER, query.tier());
    Map<String, String> inOneJob = new TreeMap<>(settings);
    inOneJob.put(Settings.ONE_JOB_MAX_ROWS, OneJob.MAX_ROWS);
    inOneJob.put("spark.sql.adaptive.enabled", "true");
    settings.put(Settings.ONE_JOB_MAX_ROWS, "0");
    List<Outcome> outcomes;
    try {
      outcomes =
          CompletableFuture.supplyAsync(
                  () ->
                      Stream.of(settings, inOneJob)
                          .map(each -> StockSpark.run(kindling, each, query.sql()))
                          .toList(),
                  task -> Thread.ofPlatform().daemon().start(task))
              .get(3, MINUTES);
    } catch (ExecutionException | TimeoutException e) {
      kindling.sparkContext().cancelAllJobs();
      e.printStackTrace(System.out);
      return Optional.of("expected " + stock.answer() + ", but got " + e);
    }
    Outcome expected = stock.answer();
    Outcome actual = outcomes.getFirst();
    if (!actual.isValid()) {
      return Optional.of("the generator made an invalid query: " + actual);
    }
    count(
        expected.error() != null
            ? expected.error()
            : expected.rows().isEmpty() ? "empty" : "with rows");
    countOperators(actual);
    count(OneJob.answered(outcomes.getLast()) ? "in one job" : "only in stages");
    if (OneJob.raisedAlone(outcomes.getLast())) {
      // Adaptive execution may skip the rows that raise, where another input is empty.
      count("whose one job raised alone");
      System.out.printf("Seed %d:%n%s%n", query.seed(), outcomes.getLast().plan());
    }

    Optional<String> difference = difference(query, query.settings(), actual, expected, stock);
    if (difference.isPresent()) {
      return difference;
    }
    Map<String, String> adaptive = query.settings();
    adaptive.put("spark.sql.adaptive.enabled", "true");
    return difference(query, adaptive, outcomes.getLast(), expected, stock)
        .map(found -> "with adaptive execution and one job allowed: " + found);
  }

  private Optional<String> difference(
      RandomQuery query,
      Map<String, String> settings,
      Outcome actual,
      Outcome expected,
      StockSpark stock)
      throws Exception {
    Optional<String> difference = actual.differenceFrom(expected);
    if (difference.isPresent()) {
      stock.ask(settings, query.sql());
      if (actual.differenceFrom(stock.answer()).isEmpty()) {
        count("whose answer in Spark depends on the tuning");
        System.out.printf("Spark has two answers to seed %d: %s%n", query.seed(), difference.get());
        return Optional.empty();
      }
    }
    return difference;
  }

  private void countOperators(Outcome actual) {
    if (actual.error() == null) {
      String plan = actual.plan().toString();
      List<String> names =
          OPERATOR.matcher(plan).results().map(MatchResult::group).distinct().toList();
      names.forEach(this::count);
      count(names.isEmpty() ? "in Spark alone" : "on Kindling");
    }
  }

  private void count(String kind) {
    tally.merge(kind, 1, Integer::sum);
  }

  private void report(RandomQuery query, String difference) {
    failedSeeds.add(query.seed());
    System.out.printf("%n%s%nDIFFERENCE at seed %d: %s%n", query, query.seed(), difference);
  }
}
