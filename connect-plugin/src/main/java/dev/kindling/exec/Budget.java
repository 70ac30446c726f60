package dev.kindling.exec;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * What a task may spend on a query that was taken to be small. Operators report to the budget of
 * their thread, and in any other task there is none.
 */
public final class Budget implements AutoCloseable {
  /** Thrown through the operators once the query has proved not to be small. */
  public static final class ExceededException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private ExceededException(String reason) {
      super(reason, null, false, false);
    }
  }

  /**
   * The sizes of a budget.
   *
   * @param rows what any one operator may read or give, and the pairs that a join may test
   * @param bytes what may be held outside the task's memory manager
   * @param cpu not the time on the clock, which a busy machine would use up
   */
  public record Limits(long rows, long bytes, Duration cpu) implements Serializable {}

  private static final ThreadLocal<@Nullable Budget> CURRENT = new ThreadLocal<>();
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private final Limits limits;
  private final long cpuAtStart = THREADS.getCurrentThreadCpuTime();

  /** The CPU time cannot run out before this, and the clock is cheaper to read. */
  private long deadline;

  private long heldBytes;

  /** It is this thread's until it is closed. */
  public Budget(Limits limits) {
    this.limits = limits;
    deadline = System.nanoTime() + limits.cpu().toNanos();
    CURRENT.set(this);
  }

  /** For a loop that may run long. It throws if the task is killed, or out of time. */
  public static void checkpoint() {
    TaskContext.get().killTaskIfInterrupted();
    Budget budget = CURRENT.get();
    if (budget != null) {
      budget.checkTime();
    }
  }

  /** Reports the pairs of rows that a join has tested so far. */
  public static void checkPairs(long pairs) {
    Budget budget = CURRENT.get();
    if (budget != null && pairs > budget.limits.rows()) {
      throw new ExceededException("a join tested over " + budget.limits.rows() + " pairs of rows");
    }
  }

  /** The same batches, for a consumer that keeps them all until the task ends. */
  public static BatchIterator held(BatchIterator batches) {
    Budget budget = CURRENT.get();
    return budget == null ? batches : watched(batches.bounded(), budget::hold);
  }

  /** The same batches, as one operator's output. */
  static BatchIterator metered(BatchIterator batches) {
    Budget budget = CURRENT.get();
    return budget == null ? batches : watched(batches, budget.new Meter());
  }

  @Override
  public void close() {
    CURRENT.remove();
  }

  private static BatchIterator watched(BatchIterator batches, Consumer<Batch> watcher) {
    return () -> {
      Batch batch = batches.next();
      if (batch != null) {
        watcher.accept(batch);
      }
      return batch;
    };
  }

  private void hold(Batch batch) {
    // As one of Spark's rows, with its header and its object.
    heldBytes +=
        (long) batch.size() * Long.BYTES * (batch.width() + 2) + batch.stringBytes(0, batch.size());
    if (heldBytes > limits.bytes()) {
      throw new ExceededException(
          "its result and its joins' tables took over " + limits.bytes() + " bytes");
    }
  }

  private void checkTime() {
    long now = System.nanoTime();
    if (now - deadline > 0) {
      long left = limits.cpu().toNanos() - (THREADS.getCurrentThreadCpuTime() - cpuAtStart);
      if (left <= 0) {
        throw new ExceededException("it took over " + limits.cpu().toMillis() + " ms of CPU");
      }
      deadline = now + left;
    }
  }

  private final class Meter implements Consumer<Batch> {
    private long rows;

    @Override
    public void accept(Batch batch) {
      rows += batch.size();
      if (rows > limits.rows()) {
        throw new ExceededException("an operator had over " + limits.rows() + " rows");
      }
      checkTime();
    }
  }
}
