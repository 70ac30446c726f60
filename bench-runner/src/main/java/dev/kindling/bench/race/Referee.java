package dev.kindling.bench.race;

import dev.kindling.bench.engines.Answer;
import dev.kindling.bench.engines.Engine;
import dev.kindling.bench.engines.Query;
import dev.kindling.bench.engines.Timed;
import java.util.HashMap;
import java.util.Map;

/** Times queries, and fails unless each answer equals the first one given to that query. */
public final class Referee {
  /** Enough to cross blocks and batches, and little enough to send. */
  private static final int SAMPLE_ROWS = 25_000;

  private record Given(String by, Answer answer) {}

  private final Map<Query, Given> first = new HashMap<>();

  /** Sets the answer to a query that no other engine will be timed on. */
  public void expect(Query query, String by, Answer answer) {
    first.put(query, new Given(by, answer));
  }

  /** The milliseconds that the engine's client waited for the answer. */
  public double time(String variant, Engine engine, Query query) {
    Timed timed = engine.time(query);
    check(variant, query, timed.answer());
    return timed.millis();
  }

  /** For an answer that was timed elsewhere. */
  public void check(String variant, Query query, Answer answer) {
    Given expected = first.computeIfAbsent(query, _ -> new Given(variant, answer));
    answer
        .differenceFrom(expected.answer(), query.sql())
        .ifPresent(
            difference -> {
              throw new IllegalStateException(
                  "%s and %s disagree: %s".formatted(variant, expected.by(), difference));
            });
  }

  /** Discarded rows make no answer, so this compares the first of them. */
  void checkDiscarded(String variant, Engine engine, Query query) {
    time(variant, engine, Query.collect(query.sql() + " LIMIT " + SAMPLE_ROWS));
  }
}
