package dev.kindling.source.parquet;

import dev.kindling.kernels.WarmUpThread;
import dev.kindling.spark.Scala;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Shares one broadcast of Hadoop's settings among a session's scans. Spark makes one for each scan,
 * which costs more than reading a small table.
 */
final class HadoopBroadcasts {
  /** Tables can have options of their own, so a session may alternate between a few settings. */
  private static final int KEPT = 4;

  /** By session, because a configuration loads classes as the task that first received it does. */
  private static final Map<SparkSession, Deque<Sent>> RECENT = new WeakHashMap<>();

  private record Sent(
      PlainConfiguration settings, Broadcast<SerializableConfiguration> broadcast) {}

  private HadoopBroadcasts() {}

  static Broadcast<SerializableConfiguration> of(SparkSession session, Configuration hadoop) {
    PlainConfiguration settings = new PlainConfiguration(hadoop);
    Deque<Sent> recent;
    synchronized (RECENT) {
      recent = RECENT.computeIfAbsent(session, _ -> new ArrayDeque<>());
    }
    synchronized (recent) {
      for (Sent sent : recent) {
        if (sent.settings().hasSameSettings(settings)) {
          return sent.broadcast();
        }
      }
      if (recent.size() == KEPT) {
        recent.removeLast();
      }
      recent.addFirst(
          new Sent(
              settings,
              WarmUpThread.isCurrent()
                  ? new Unsent(new SerializableConfiguration(settings))
                  : SerializableConfiguration.broadcast(session.sparkContext(), settings)));
      return recent.getFirst().broadcast();
    }
  }

  /** For a scan that runs on the thread that planned it. Listeners hear of a real one's blocks. */
  private static final class Unsent extends Broadcast<SerializableConfiguration> {
    private static final long serialVersionUID = 1;

    private final transient SerializableConfiguration settings;

    Unsent(SerializableConfiguration settings) {
      super(-1, Scala.tag(SerializableConfiguration.class));
      this.settings = settings;
    }

    @Override
    public SerializableConfiguration getValue() {
      return settings;
    }

    @Override
    public void doUnpersist(boolean blocking) {}

    @Override
    public void doDestroy(boolean blocking) {}
  }
}
