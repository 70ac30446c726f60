package dev.kindling.operator.aggregate;

import dev.kindling.expression.MaskedBatch;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A step that gives each key once. When it is refused memory, its groups and the rest of its input
 * go to disk by partition, and it takes the partitions one at a time, splitting them again if it
 * must.
 */
final class SpillingAggregation implements BatchIterator {
  /** Keys that so many hashes have not parted are a few huge ones, which splitting cannot help. */
  private static final int MAX_LEVEL = 8;

  private final Aggregation aggregation;
  private final AggregateMemory memory;
  private final Deque<SpilledGroups.Partition> waiting = new ArrayDeque<>();
  private final Segments input;
  private boolean hasSegment = true;
  private int level;
  private boolean fellBack;

  // At any time the groups are in one of these, or in none.
  private @Nullable GroupTable groups;
  private @Nullable SpilledGroups spilled;
  private @Nullable GroupOutput output;

  SpillingAggregation(Aggregation aggregation, Segments input, AggregateMemory.Metrics metrics) {
    this.aggregation = aggregation;
    this.input = input;
    memory = new AggregateMemory(metrics, this::spill);
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch batch = output == null ? null : output.next();
      if (batch != null) {
        return batch;
      }
      output = null;
      memory.release();
      if (!waiting.isEmpty()) {
        readPartition(waiting.removeFirst());
      } else if (hasSegment) {
        readSegment();
        hasSegment = input.advance();
      } else {
        return null;
      }
    }
  }

  /** Whether its input has had the groups for a {@link SortFallback}. */
  boolean fellBack() {
    return fellBack;
  }

  private void readSegment() {
    level = 0;
    // A task with no row sets nothing up, unless it has to give the one group of no keys.
    groups = aggregation.keys() == 0 ? new GroupTable(aggregation) : null;
    for (MaskedBatch masked = input.next(); masked != null; masked = input.next()) {
      if (spilled != null) {
        spillRows(spilled, SpilledGroups.selected(masked));
      } else {
        GroupTable held = groups();
        held.add(masked.batch(), masked.selected());
        fellBack = held.fellBack();
        makeRoom();
      }
    }
    finish();
  }

  private void readPartition(SpilledGroups.Partition partition) {
    level = partition.level();
    BatchIterator states = partition.states().read();
    for (Batch batch = states.next(); batch != null; batch = states.next()) {
      if (spilled != null) {
        spilled.addStates(batch);
      } else {
        groups().restore(batch);
        makeRoom();
      }
    }
    partition.states().delete();
    BatchIterator rows = partition.rows().read();
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      if (spilled != null) {
        spillRows(spilled, batch);
      } else {
        groups().add(batch, null);
        makeRoom();
      }
    }
    partition.rows().delete();
    finish();
  }

  private GroupTable groups() {
    if (groups == null) {
      groups = new GroupTable(aggregation);
      if (level == 0 && aggregation.fallback() != null) {
        groups.expect(aggregation.fallback());
      }
    }
    return groups;
  }

  private void spillRows(SpilledGroups target, Batch rows) {
    memory.spilling(
        () -> {
          target.addRows(rows);
          return true;
        });
  }

  private void makeRoom() {
    if (!memory.resize(groups().bytesToGrow()) && memory.spilling(this::spill)) {
      memory.release();
    }
  }

  private void finish() {
    if (spilled != null) {
      spilled.finish().forEach(waiting::addFirst);
    } else if (groups != null) {
      output = new GroupOutput(groups, aggregation);
    }
    spilled = null;
    groups = null;
  }

  private boolean spill() {
    if (output != null) {
      return output.spill();
    }
    GroupTable held = groups;
    if (held == null || !held.maySpill() || level == MAX_LEVEL) {
      return false;
    }
    groups = null;
    spilled = new SpilledGroups(aggregation.keys(), level + 1);
    for (int from = 0; from < held.size(); ) {
      int count = held.rowsThatFit(from);
      spilled.addStates(held.save(from, count));
      from += count;
    }
    return true;
  }
}
