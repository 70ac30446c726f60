package dev.kindling.operator.join;

import dev.kindling.kernels.hash.JoinTable;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.operator.broadcast.BroadcastRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/**
 * Drops the rows that broadcast joins further up would drop, before this join spends time on them.
 * Which tables are selective is not known until they are probed, so now and then a batch is tried
 * on all of them, and those that drop most are used, in that order, until the next trial.
 */
final class KeyFilters {
  private static final int BATCHES_PER_TRIAL = 32;

  /** A filter costs a lookup for each row, so it must spare the join a good part of its own. */
  private static final double MAX_PASSING = 0.6;

  /** A table, and the columns of the filtered rows that are its keys. */
  record Source(Broadcast<Object> table, List<Integer> keys) implements Serializable {}

  private final List<Filter> filters = new ArrayList<>();
  private final @Nullable Filter own;
  private final SQLMetric dropped;
  private final int[] ids = new int[Batch.MAX_ROWS];
  private List<Filter> inUse = List.of();
  private int untilTrial;

  private KeyFilters(List<Source> above, @Nullable Source own, SQLMetric dropped) {
    above.forEach(source -> filters.add(new Filter(source)));
    this.own = own == null ? null : new Filter(own);
    this.dropped = dropped;
  }

  /**
   * @param own this join's table, if it drops rows too. A filter that drops fewer than it does can
   *     wait for the rows that are left.
   */
  static BatchIterator apply(
      List<Source> above, @Nullable Source own, SQLMetric dropped, BatchIterator input) {
    return above.isEmpty()
        ? input
        : Batches.map(input, new KeyFilters(above, own, dropped)::filter);
  }

  private Batch filter(Batch batch) {
    // An operator on the way up may read a failed value, and must then raise its error.
    if (batch.hasFailures()) {
      return batch;
    }
    if (--untilTrial < 0) {
      choose(batch);
      untilTrial = BATCHES_PER_TRIAL;
    }
    Batch rest = batch;
    for (int i = 0; i < inUse.size() && rest.size() > 0; i++) {
      Filter filter = inUse.get(i);
      int count = filter.find(rest);
      rest = count == rest.size() ? rest : rest.select(new Selection(filter.rows, count));
    }
    dropped.add((long) batch.size() - rest.size());
    return rest;
  }

  private void choose(Batch batch) {
    filters.forEach(filter -> filter.tryOn(batch));
    if (own != null) {
      own.tryOn(batch);
    }
    double bar = MAX_PASSING * (own == null ? 1 : own.passing());
    inUse =
        filters.stream()
            .filter(filter -> filter.passing() < bar)
            .sorted(Comparator.comparingDouble(Filter::passing))
            .toList();
  }

  private final class Filter {
    private final JoinTable.Finder finder;
    private final int[] keys;
    private final int[] rows = new int[Batch.MAX_ROWS];

    // Older trials count for less, since sorted rows pass in runs.
    private double tried;
    private double passed;

    Filter(Source source) {
      finder = Objects.requireNonNull(BroadcastRows.in(source.table())).table().finder();
      keys = source.keys().stream().mapToInt(Integer::intValue).toArray();
    }

    int find(Batch batch) {
      return finder.find(batch.project(keys), rows, ids);
    }

    void tryOn(Batch batch) {
      tried = tried / 2 + batch.size();
      passed = passed / 2 + find(batch);
    }

    double passing() {
      return passed / tried;
    }
  }
}
