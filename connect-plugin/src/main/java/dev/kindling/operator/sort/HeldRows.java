package dev.kindling.operator.sort;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.memory.SpillFile;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Hands out, in batches, rows that an operator has gathered in memory. The rest can go to disk at
 * any time, so that the operators above get the memory.
 */
public final class HeldRows implements BatchIterator {
  /** An operator may hold this much without charging it, as it may hold a batch. */
  public static final long FREE_BYTES = Batch.MAX_BYTES;

  /** Above this, batches are copies: one that is still in use must not keep all rows alive. */
  private static final long LARGE_BYTES = 16 << 20;

  private final List<ValueType> types;
  private final int count;
  private final @Nullable BatchBuilder copy;
  private @Nullable Batch rows;
  private int @Nullable [] order;
  private int position;
  private @Nullable SpillFile file;
  private @Nullable BatchIterator fromDisk;

  /**
   * The first {@code count} rows in the given order, or else in their own. They take {@code bytes}.
   */
  public HeldRows(
      Batch rows, int @Nullable [] order, int count, List<ValueType> types, long bytes) {
    this.rows = rows;
    this.order = order;
    this.count = count;
    this.types = types;
    copy = bytes > LARGE_BYTES ? new BatchBuilder(types) : null;
  }

  /** The heap that a builder may need for these rows: its arrays double as they grow. */
  public static long bytesToBuild(List<ValueType> types, long rows, long stringBytes) {
    long bytes = stringBytes;
    for (ValueType type : types) {
      bytes += rows * Math.max(Long.BYTES, type.width());
    }
    return 2 * bytes;
  }

  @Override
  public @Nullable Batch next() {
    if (file != null) {
      if (fromDisk == null) {
        fromDisk = file.read();
      }
      Batch batch = fromDisk.next();
      if (batch == null) {
        file.delete();
      }
      return batch;
    }
    // The input, which would notice a cancellation, has ended. The driver has no task.
    TaskContext task = TaskContext.get();
    if (task != null) {
      task.killTaskIfInterrupted();
    }
    Batch batch = take();
    if (batch == null || copy == null) {
      return batch;
    }
    copy.clear();
    copy.append(batch);
    return copy.build();
  }

  /** Moves the rows that are left to disk, and says whether it held any in memory. */
  public boolean spill() {
    if (rows == null) {
      return false;
    }
    file = new SpillFile(types);
    for (Batch batch = take(); batch != null; batch = take()) {
      file.write(batch);
    }
    file.finish();
    return true;
  }

  private @Nullable Batch take() {
    if (rows == null || position == count) {
      rows = null;
      order = null;
      return null;
    }
    // The last two batches share their rows evenly, so that neither is tiny.
    int left = count - position;
    int size = left <= Batch.MAX_ROWS ? left : Math.min(Batch.MAX_ROWS, (left + 1) / 2);
    Batch batch =
        order == null
            ? rows.slice(position, size)
            : rows.select(
                new Selection(Arrays.copyOfRange(order, position, position + size), size));
    if (copy != null) {
      batch = batch.slice(0, batch.rowsThatFit(0));
    }
    position += batch.size();
    return batch;
  }
}
