package dev.kindling.memory;

import java.util.function.BooleanSupplier;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.util.TaskCompletionListener;

/** Heap that an operator holds, charged to its task. It is given back at the task's end. */
public final class MemoryReservation {
  /** The most that is held beyond the need, so that small changes take no lock. */
  private static final long MAX_SPARE = 1 << 20;

  private final TaskContext task;
  private final Account account;
  private long peak;
  private boolean resized;

  /**
   * {@code spill} is called on this thread when another consumer wants memory, and never for this
   * reservation's own request. It moves the state to disk if it can, and says whether it did. All
   * is then released, unless it has called {@link #resize} for what it still holds.
   */
  public MemoryReservation(TaskContext task, BooleanSupplier spill) {
    this.task = task;
    account = new Account(task, spill);
    task.addTaskCompletionListener((TaskCompletionListener) _ -> release());
  }

  /** Sets the total. If that is refused, it returns false and holds what it held before. */
  public boolean resize(long bytes) {
    resized = true;
    long held = account.getUsed();
    long spare = Math.min(bytes / 8, MAX_SPARE);
    if (bytes <= held) {
      if (held - bytes > 2 * spare) {
        account.freeMemory(held - bytes);
      }
      return true;
    }
    long granted = account.acquireMemory(bytes - held + spare);
    if (granted < bytes - held) {
      account.freeMemory(granted);
      return false;
    }
    if (bytes > peak) {
      task.taskMetrics().incPeakExecutionMemory(bytes - peak);
      peak = bytes;
    }
    return true;
  }

  /** The bytes that it holds, which may be a little more than was asked for. */
  public long bytes() {
    return account.getUsed();
  }

  /** The most that has been asked for and granted. */
  public long peak() {
    return peak;
  }

  public void release() {
    if (account.getUsed() > 0) {
      account.freeMemory(account.getUsed());
    }
  }

  private final class Account extends MemoryConsumer {
    private final BooleanSupplier spill;
    private final Thread owner = Thread.currentThread();

    Account(TaskContext task, BooleanSupplier spill) {
      super(task.taskMemoryManager(), MemoryMode.ON_HEAP);
      this.spill = spill;
    }

    @Override
    public long spill(long size, MemoryConsumer trigger) {
      if (equals(trigger) || !Thread.currentThread().equals(owner)) {
        return 0;
      }
      long before = getUsed();
      resized = false;
      if (spill.getAsBoolean() && !resized) {
        release();
      }
      return Math.max(0, before - getUsed());
    }
  }
}
