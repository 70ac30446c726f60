package dev.kindling.ui;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.kindling.status.QueryLog;
import java.util.Comparator;
import java.util.List;

/** Counts why the queries that have succeeded left work to Spark. It keeps no expression. */
final class ReasonCounts {
  /**
   * A reason.
   *
   * @param lastQuery its id in the SQL tab
   */
  record Tally(String reason, long queries, long lastQuery) {}

  private static final int MAX_REASONS = 200;
  private static final int MAX_LENGTH = 300;

  /** A reason may name a table, so there is no end to them. The frequent ones stay. */
  private final Cache<String, Tally> tallies =
      Caffeine.newBuilder().maximumSize(MAX_REASONS).executor(Runnable::run).build();

  void add(QueryLog.Query query) {
    query.reasons().stream()
        .map(reason -> Html.cut(reason, MAX_LENGTH))
        .distinct()
        .forEach(reason -> count(reason, query.executionId()));
  }

  /** The most frequent first. */
  List<Tally> tallies() {
    return tallies.asMap().values().stream()
        .sorted(Comparator.comparingLong(Tally::queries).reversed().thenComparing(Tally::reason))
        .toList();
  }

  private void count(String reason, long query) {
    tallies
        .asMap()
        .compute(reason, (_, old) -> new Tally(reason, old == null ? 1 : old.queries() + 1, query));
  }
}
