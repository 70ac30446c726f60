package dev.kindling.testing;

import dev.kindling.memory.MemoryReservation;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.TaskCompletionListener;

/**
 * SQL functions that return their argument, and make a task short of memory. {@code hog(n)} takes
 * all that is left for good when n is 0. {@code squeeze(n)} asks for all, and keeps none.
 */
public final class MemoryPressure {
  private static final AtomicLong SPILLED = new AtomicLong();

  private MemoryPressure() {}

  /** What the tasks that ran these functions have spilled since the last call. */
  public static long takeSpilledBytes() {
    return SPILLED.getAndSet(0);
  }

  static void register(SparkSession session, boolean active) {
    session
        .udf()
        .register("hog", (UDF1<Long, Long>) n -> press(n, active, true), DataTypes.LongType);
    session
        .udf()
        .register("squeeze", (UDF1<Long, Long>) n -> press(n, active, false), DataTypes.LongType);
  }

  private static Long press(Long n, boolean active, boolean keep) {
    if (active && n == 0) {
      TaskContext task = TaskContext.get();
      MemoryReservation rival = new MemoryReservation(task, () -> false);
      for (long step = 1L << 40; step > 1024; step /= 2) {
        rival.resize(rival.bytes() + step);
      }
      if (!keep) {
        rival.release();
      }
      task.addTaskCompletionListener(
          (TaskCompletionListener) _ -> SPILLED.addAndGet(task.taskMetrics().diskBytesSpilled()));
    }
    return n;
  }
}
