package dev.kindling.aggregate;

import java.util.Collections;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;

/**
 * A task's partial aggregate. It hands its groups on at the end of the input, and earlier when it
 * is refused memory or when keys hardly repeat; Spark's final aggregate merges them all.
 */
final class PartialRows extends AbstractIterator<InternalRow> {
  /** Keeps every array within an int's range. */
  private static final long MAX_BYTES = 1L << 30;

  /** With fewer groups, holding them costs too little to risk handing a key on twice. */
  private static final int MANY_GROUPS = 1 << 19;

  private final Aggregation aggregation;
  private final java.util.Iterator<Input> blocks;
  private final boolean mayFlushEarly;
  private final DistinctKeys distinct = new DistinctKeys();
  private final Reservation memory = new Reservation(TaskContext.get(), this::spill);
  private @Nullable GroupRows held;
  private java.util.Iterator<UnsafeRow> pending = Collections.emptyIterator();
  private long rowsTaken;
  private boolean exhausted;

  PartialRows(Aggregation aggregation, java.util.Iterator<Input> blocks) {
    this.aggregation = aggregation;
    this.blocks = blocks;
    mayFlushEarly = aggregation.functions().stream().noneMatch(Aggregator::dependsOnOrder);
  }

  @Override
  public boolean hasNext() {
    while (!pending.hasNext()) {
      held = null;
      pending = Collections.emptyIterator();
      memory.release();
      if (exhausted) {
        return false;
      }
      held = new GroupRows(aggregate(), aggregation);
      pending = held;
    }
    return true;
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return pending.next();
  }

  private Groups aggregate() {
    Groups groups = new Groups(aggregation, distinct::add);
    while (blocks.hasNext()) {
      rowsTaken += groups.add(blocks.next());
      if (!aggregation.keys().isEmpty() && !makeRoom(groups)) {
        return groups;
      }
    }
    exhausted = true;
    return groups;
  }

  /** Returns whether to go on with these groups. */
  private boolean makeRoom(Groups groups) {
    int capacity = groups.neededCapacity();
    long bytes = groups.bytesAt(capacity);
    if (bytes > memory.getUsed()) {
      boolean hardlyRepeat = capacity > MANY_GROUPS && distinct.estimate() > 0.8 * rowsTaken;
      if ((mayFlushEarly && hardlyRepeat) || bytes > MAX_BYTES || !memory.growTo(bytes)) {
        return false;
      }
    }
    groups.resize(capacity);
    return true;
  }

  /** An operator above wants memory, in the middle of the groups being handed to it. */
  private boolean spill() {
    if (held == null) {
      return false;
    }
    pending = SpilledRows.of(held.rest(), aggregation.fields());
    held = null;
    return true;
  }
}
