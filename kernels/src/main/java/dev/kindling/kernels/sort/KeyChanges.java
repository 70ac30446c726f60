package dev.kindling.kernels.sort;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds where a key changes in a series of batches. */
public final class KeyChanges {
  private final int[] columns;
  private final List<SortField> fields = new ArrayList<>();
  private @Nullable BatchBuilder lastKey;

  /** Only the fields' columns matter. With none, the first row is the only change. */
  public KeyChanges(List<SortField> key) {
    columns = new int[key.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = key.get(i).column();
      fields.add(new SortField(i, true, true));
    }
  }

  /** A bitmap of the rows that are the first of all, or do not tie with the row before them. */
  public long[] next(Batch batch) {
    Batch key = batch.project(columns);
    SortKeys keys = new SortKeys(key, fields);
    long[] changes = keys.changes();
    if (lastKey == null) {
      lastKey = BatchBuilder.like(key);
      changes[0] |= 1;
    } else if (keys.compare(0, new SortKeys(lastKey.build(), fields), 0) != 0) {
      changes[0] |= 1;
    }
    lastKey.clear();
    lastKey.append(key.slice(key.size() - 1, 1));
    return changes;
  }
}
