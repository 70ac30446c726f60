package dev.kindling.ui;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.kindling.status.QueryLog;
import dev.kindling.status.QueryLog.Query;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the tab keeps of the queries that have succeeded, in all sessions. */
final class QueryHistory {
  /**
   * A root reason.
   *
   * @param taskMillis of the stages in which it applied
   * @param costliest the query that has most of that time, by its id in the SQL tab
   */
  record Tally(String reason, long taskMillis, long queries, long costliest, long costliestMillis) {
    Tally plus(Tally later) {
      Tally worse = later.costliestMillis >= costliestMillis ? later : this;
      return new Tally(
          reason,
          taskMillis + later.taskMillis,
          queries + later.queries,
          worse.costliest,
          worse.costliestMillis);
    }
  }

  static final int MAX_QUERIES = 100;
  private static final int MAX_REASONS = 200;

  /** More than the shapes that the page shows, which are those in most use. */
  private static final int MAX_SHAPES = 2000;

  private static final Comparator<Tally> COSTLIEST_FIRST =
      Comparator.comparingLong(Tally::taskMillis)
          .thenComparingLong(Tally::queries)
          .reversed()
          .thenComparing(Tally::reason);

  private final Deque<Query> queries = new ArrayDeque<>();
  private final Map<String, Tally> tallies = new HashMap<>();
  private final Cache<String, Long> lastQueryOfShape =
      Caffeine.newBuilder().maximumSize(MAX_SHAPES).executor(Runnable::run).build();

  synchronized void add(Query query) {
    queries.addFirst(query);
    if (queries.size() > MAX_QUERIES) {
      queries.removeLast();
    }
    long id = query.executionId();
    query.shapes().forEach(hash -> lastQueryOfShape.put(hash, id));
    for (QueryLog.Cost cost : query.costs()) {
      // Spark's code is the faster there, so the time is no loss.
      long millis = Advice.costsNothing(cost.reason()) ? 0 : cost.taskMillis();
      tallies.merge(cost.reason(), new Tally(cost.reason(), millis, 1, id, millis), Tally::plus);
    }
    // A reason may name a table, so there is no end to them.
    while (tallies.size() > MAX_REASONS) {
      tallies.remove(Collections.max(tallies.values(), COSTLIEST_FIRST).reason());
    }
  }

  /** Newest first. */
  synchronized List<Query> queries() {
    return List.copyOf(queries);
  }

  /** The costliest first. */
  synchronized List<Tally> reasons() {
    return tallies.values().stream().sorted(COSTLIEST_FIRST).toList();
  }

  @Nullable Long lastQueryOf(String shapeHash) {
    return lastQueryOfShape.getIfPresent(shapeHash);
  }
}
