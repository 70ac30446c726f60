package dev.kindling.operator.broadcast;

import dev.kindling.spark.Scala;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/**
 * A broadcast for a master that runs its tasks in the driver's JVM. Spark's would serialize and
 * compress the value, though nobody ever reads those bytes. The driver's instance holds the value,
 * and the copies in tasks find it by its number.
 */
final class LocalBroadcast extends Broadcast<Object> {
  private static final long serialVersionUID = 1;

  /** The block manager cannot move these values to disk, so they get little of the heap. */
  private static final long MAX_TOTAL_BYTES = Runtime.getRuntime().maxMemory() / 16;

  private static final Map<Long, Entry> LIVE = new HashMap<>();

  /** Spark's own numbers are not negative. */
  private static long lastId;

  private record Entry(WeakReference<BroadcastRows> rows, long bytes) {}

  private final transient @Nullable BroadcastRows rows;

  private LocalBroadcast(long id, BroadcastRows rows) {
    super(id, Scala.tag(Object.class));
    this.rows = rows;
  }

  /** Null if too much is held this way already. */
  static synchronized @Nullable LocalBroadcast of(BroadcastRows rows) {
    LIVE.values().removeIf(entry -> entry.rows().refersTo(null));
    long bytes = rows.estimatedSize();
    if (bytes + LIVE.values().stream().mapToLong(Entry::bytes).sum() > MAX_TOTAL_BYTES) {
      return null;
    }
    LIVE.put(--lastId, new Entry(new WeakReference<>(rows), bytes));
    return new LocalBroadcast(lastId, rows);
  }

  @Override
  public Object getValue() {
    return rows != null ? rows : find(id());
  }

  @Override
  public void doUnpersist(boolean blocking) {}

  @Override
  public void doDestroy(boolean blocking) {}

  private static synchronized BroadcastRows find(long id) {
    Entry entry = LIVE.get(id);
    return Objects.requireNonNull(
        entry == null ? null : entry.rows().get(), "the query of this broadcast has ended");
  }
}
