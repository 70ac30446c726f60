package dev.kindling.aggregate;

import java.util.function.BooleanSupplier;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.util.TaskCompletionListener;

/** The heap that an aggregate holds, accounted to its task's memory manager. */
final class Reservation extends MemoryConsumer {
  private final TaskContext task;
  private final BooleanSupplier spill;
  private final Thread owner = Thread.currentThread();

  /** {@code spill} moves the state to disk if it can, and says whether it did. */
  Reservation(TaskContext task, BooleanSupplier spill) {
    super(task.taskMemoryManager(), MemoryMode.ON_HEAP);
    this.task = task;
    this.spill = spill;
    task.addTaskCompletionListener((TaskCompletionListener) _ -> release());
  }

  /** Returns false if it is refused. For a moment it needs the old arrays beside the new. */
  boolean growTo(long bytes) {
    long before = getUsed();
    long granted = acquireMemory(bytes);
    if (granted < bytes) {
      freeMemory(granted);
      return false;
    }
    freeMemory(before);
    task.taskMetrics().incPeakExecutionMemory(bytes - before);
    return true;
  }

  void release() {
    if (getUsed() > 0) {
      freeMemory(getUsed());
    }
  }

  @Override
  public long spill(long size, MemoryConsumer trigger) {
    long bytes = getUsed();
    if (!Thread.currentThread().equals(owner) || !spill.getAsBoolean()) {
      return 0;
    }
    task.taskMetrics().incMemoryBytesSpilled(bytes);
    release();
    return bytes;
  }
}
