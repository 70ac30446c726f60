package dev.kindling.operator.aggregate;

import dev.kindling.memory.MemoryReservation;
import java.io.Serializable;
import java.util.function.BooleanSupplier;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** The heap that one task's groups hold. */
final class AggregateMemory {
  /** So much is held without asking: a task with no memory at all still has to get on. */
  private static final long UNCHARGED = 2 << 20;

  /** Keeps every array within an int's range. */
  private static final long MAX_BYTES = 1L << 31;

  record Metrics(SQLMetric peakMemory, SQLMetric spillSize) implements Serializable {}

  private final Metrics metrics;
  private final BooleanSupplier spill;
  private @Nullable MemoryReservation reservation;
  private long peak;

  /** See {@link MemoryReservation} for {@code spill}. */
  AggregateMemory(Metrics metrics, BooleanSupplier spill) {
    this.metrics = metrics;
    this.spill = spill;
  }

  /** Returns false if it is refused. */
  boolean resize(long bytes) {
    if (bytes > UNCHARGED) {
      if (reservation == null) {
        reservation = new MemoryReservation(TaskContext.get(), () -> spilling(spill));
      }
      if (bytes > MAX_BYTES || !reservation.resize(bytes)) {
        return false;
      }
    }
    if (bytes > peak) {
      metrics.peakMemory().add(bytes - peak);
      peak = bytes;
    }
    return true;
  }

  /** Runs something that may write to disk, and counts that in the operator's metric. */
  boolean spilling(BooleanSupplier writing) {
    var task = TaskContext.get().taskMetrics();
    long before = task.memoryBytesSpilled();
    boolean result = writing.getAsBoolean();
    metrics.spillSize().add(task.memoryBytesSpilled() - before);
    return result;
  }

  void release() {
    if (reservation != null) {
      reservation.release();
    }
  }
}
