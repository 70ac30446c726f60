package dev.kindling.operator.join;

import dev.kindling.kernels.hash.JoinTable;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.memory.MemoryReservation;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext$;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.UnifiedMemoryManager;
import org.jspecify.annotations.Nullable;

/**
 * The heap of one join's table. A table cannot spill while it is probed, and the operators above it
 * may be Spark's, which fail if they get no page. So it always leaves them room.
 */
final class TableMemory {
  /** A table this small is built even if memory is refused, so that a join always gets on. */
  private static final long ALWAYS_GRANTED = 1 << 20;

  /** A column's strings share one array, which doubles as it grows. */
  private static final long MAX_BYTES = 1 << 30;

  private @Nullable MemoryReservation reservation;
  private long limit;

  /** About the most that a table of so many rows takes while it is built. */
  static long estimate(List<ValueType> types, long rows, long stringBytes) {
    long rowBytes = JoinTable.INDEX_BYTES_PER_ROW;
    for (ValueType type : types) {
      rowBytes += Math.max(Long.BYTES, type.width());
    }
    return rows * rowBytes + 2 * stringBytes;
  }

  /** Whether a table of this size may be built. If not, what was held is still held. */
  boolean reserve(long bytes) {
    if (bytes <= ALWAYS_GRANTED) {
      return true;
    }
    if (reservation == null) {
      reservation = new MemoryReservation(TaskContext.get(), () -> false);
      limit = Math.min(MAX_BYTES, fairShare() / 2);
    }
    return bytes <= limit
        && reservation.resize(bytes + Math.min(bytes, limit / 2))
        && reservation.resize(bytes);
  }

  /** Gives back what is held beyond this. */
  void shrink(long bytes) {
    if (reservation != null && bytes < reservation.bytes()) {
      reservation.resize(bytes);
    }
  }

  /** What a task can count on. One that runs alone is granted more, until the others start. */
  private static long fairShare() {
    SparkEnv env = SparkEnv.get();
    SparkConf conf = env.conf();
    String master = conf.get("spark.master", "");
    int cores =
        org.apache.spark.util.Utils.isLocalMaster(conf)
            ? SparkContext$.MODULE$.numDriverCores(master)
            : conf.getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
    long pool =
        env.memoryManager() instanceof UnifiedMemoryManager unified
            ? unified.maxHeapMemory()
            : Runtime.getRuntime().maxMemory() / 2;
    return pool / Math.max(1, cores / TaskContext.get().cpus());
  }
}
