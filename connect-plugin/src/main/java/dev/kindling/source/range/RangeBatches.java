package dev.kindling.source.range;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.ValueType;
import java.util.Arrays;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** One partition of a range. */
final class RangeBatches implements BatchIterator {
  private final long step;
  private final TaskContext task = TaskContext.get();

  /** Multiples of the step: C2 vectorises their addition, but not a multiplication of longs. */
  private final long[] offsets;

  private final long[] values;
  private long next;
  private long left;

  RangeBatches(long first, long count, long step) {
    this.next = first;
    this.left = count;
    this.step = step;
    offsets = new long[(int) Math.min(count, Batch.MAX_ROWS)];
    values = new long[offsets.length];
    Arrays.setAll(offsets, row -> row * step);
  }

  @Override
  public @Nullable Batch next() {
    task.killTaskIfInterrupted();
    if (left == 0) {
      return null;
    }
    int rows = (int) Math.min(offsets.length, left);
    long first = next;
    for (int row = 0; row < rows; row++) {
      values[row] = first + offsets[row];
    }
    next += rows * step;
    left -= rows;
    task.taskMetrics().inputMetrics().incRecordsRead(rows);
    return new Batch(rows, new FlatVector(ValueType.LONG, rows, values, null));
  }
}
