package dev.kindling.operator.aggregate;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.memory.SpillFile;
import org.jspecify.annotations.Nullable;

/**
 * Hands groups on in the order in which Spark's own aggregate gives them. If an operator above
 * wants their memory meanwhile, the rest go to disk.
 */
final class GroupOutput implements BatchIterator {
  /**
   * Spark's first hash map takes this many groups, none with a null key, and is handed on first.
   */
  private static final int FAST_MAP_GROUPS = 1 << 16;

  private final int keys;
  private final boolean nullKeysLast;
  private @Nullable GroupTable groups;
  private @Nullable Batch inUse;
  private int position;
  private boolean metNullKey;
  private boolean givesNullKeys;
  private @Nullable SpillFile file;
  private BatchIterator spilled = () -> null;

  GroupOutput(GroupTable groups, Aggregation aggregation) {
    this.groups = groups;
    keys = aggregation.keys();
    nullKeysLast = aggregation.nullKeysLast() && groups.size() <= FAST_MAP_GROUPS;
  }

  @Override
  public @Nullable Batch next() {
    while (groups != null) {
      if (position < groups.size()) {
        Batch batch = groups.output(position, groups.rowsThatFit(position));
        inUse = batch;
        position += batch.size();
        batch = nullKeysLast ? ofThisPass(batch) : batch;
        if (batch.size() > 0) {
          return batch;
        }
      } else if (metNullKey && !givesNullKeys) {
        givesNullKeys = true;
        position = 0;
      } else {
        groups = null;
        inUse = null;
      }
    }
    Batch batch = spilled.next();
    if (batch == null && file != null) {
      spilled = () -> null;
      file.delete();
    }
    return batch;
  }

  /** Returns whether it held any group. */
  boolean spill() {
    if (groups == null) {
      return false;
    }
    // Keys that have not been read would keep the whole table on the heap.
    for (int key = 0; inUse != null && key < keys; key++) {
      inUse.column(key).load();
    }
    SpillFile rest = null;
    for (Batch batch = next(); batch != null; batch = next()) {
      rest = rest == null ? new SpillFile(SpilledGroups.types(batch)) : rest;
      rest.write(batch);
    }
    if (rest != null) {
      file = rest;
      spilled = rest.read();
    }
    return true;
  }

  private Batch ofThisPass(Batch batch) {
    long[] rows = new long[Bits.words(batch.size())];
    Bits.setFirst(rows, batch.size());
    for (int word = 0; word < rows.length; word++) {
      long complete = rows[word];
      for (int key = 0; key < keys; key++) {
        long[] valid = batch.column(key).validity();
        complete &= valid == null ? -1L : valid[word];
      }
      metNullKey |= complete != rows[word];
      rows[word] = givesNullKeys ? rows[word] ^ complete : complete;
    }
    return Bits.allSet(rows, batch.size()) ? batch : batch.select(Selection.of(rows));
  }
}
