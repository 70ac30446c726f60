package dev.kindling.operator.aggregate;

import dev.kindling.expression.MaskedBatch;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A step whose groups a later one merges. It hands them on early when it is refused memory. Where
 * keys hardly repeat it stops hashing, and passes each row on as a group, until they do.
 */
final class FlushingAggregation implements BatchIterator {
  /** Fewer groups stay in the processor's cache, and cost too little to give up on. */
  private static final int MANY_GROUPS = 1 << 16;

  /** If so many of the first rows have a key of their own, random keys number 650,000 or more. */
  private static final double HARDLY_REPEAT = 0.95;

  /** Skewed keys repeat sooner, so it looks again at a table that has left the cache for good. */
  private static final int VERY_MANY_GROUPS = 1 << 18;

  /** The same number of random keys gives this share at that size. */
  private static final double SELDOM_REPEAT = 0.78;

  /** Hashing starts again once the keys have come this many times each. */
  private static final int REPEATS_TO_RESUME = 3;

  private final Aggregation aggregation;
  private final Segments input;
  private final AggregateMemory memory;

  /** What is to be handed on before any more is read, oldest first. */
  private final Deque<GroupOutput> flushed = new ArrayDeque<>();

  private @Nullable GroupTable groups;
  private boolean mayPassThrough;
  private @Nullable PassThrough passing;
  private boolean exhausted;

  FlushingAggregation(Aggregation aggregation, Segments input, AggregateMemory.Metrics metrics) {
    this.aggregation = aggregation;
    this.input = input;
    memory = new AggregateMemory(metrics, this::spill);
    mayPassThrough = aggregation.repeats() == Aggregation.Repeats.FREELY;
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch batch;
      if (!flushed.isEmpty()) {
        batch = flushed.getFirst().next();
        if (batch == null) {
          flushed.removeFirst();
          memory.release();
        }
      } else if (exhausted) {
        return null;
      } else {
        batch = read();
      }
      if (batch != null) {
        return batch;
      }
    }
  }

  /** Takes one batch, and returns it if it passes through. */
  private @Nullable Batch read() {
    MaskedBatch masked = input.next();
    if (masked == null) {
      exhausted = !input.advance();
      flush();
      return null;
    }
    if (passing != null) {
      Batch batch = passing.pass(masked);
      passing = passing.keysRepeat() ? null : passing;
      return batch;
    }
    GroupTable held = groups == null ? new GroupTable(aggregation) : groups;
    groups = held;
    held.add(masked.batch(), masked.selected());
    if (mayPassThrough && savesLittle(held)) {
      mayPassThrough = false;
      passing = new PassThrough(held);
      flush();
    } else if (!memory.resize(held.bytesToGrow())) {
      flush();
    }
    return null;
  }

  private static boolean savesLittle(GroupTable held) {
    double share = held.size() > VERY_MANY_GROUPS ? SELDOM_REPEAT : HARDLY_REPEAT;
    return held.size() > MANY_GROUPS && held.size() > share * held.rowsTaken();
  }

  private void flush() {
    if (groups != null) {
      flushed.add(new GroupOutput(groups, aggregation));
      groups = null;
    }
  }

  /** An operator below or above wants memory. */
  private boolean spill() {
    flush();
    boolean any = false;
    for (GroupOutput output : flushed) {
      any |= output.spill();
    }
    return any;
  }

  private final class PassThrough {
    private final GroupTable single = new GroupTable(aggregation);
    private final DistinctEstimate distinct = new DistinctEstimate();
    private long rows;

    PassThrough(GroupTable earlier) {
      rows = earlier.rowsTaken();
      for (int from = 0; from < earlier.size(); from += Batch.MAX_ROWS) {
        distinct.add(earlier.keys(from, Math.min(earlier.size() - from, Batch.MAX_ROWS)));
      }
    }

    @Nullable Batch pass(MaskedBatch masked) {
      Batch batch = SpilledGroups.selected(masked);
      if (batch.size() == 0) {
        return null;
      }
      rows += batch.size();
      distinct.add(batch.columns(0, aggregation.keys()));
      return single.passThrough(batch);
    }

    boolean keysRepeat() {
      return rows > REPEATS_TO_RESUME * distinct.keys();
    }
  }
}
