package dev.kindling.kernels;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Whether queries are running in this JVM, so that warming can yield to them. */
public final class Activity {
  /**
   * Longer than the gaps between a query's stages, or between the queries of a client that loops,
   * and short enough to leave most of the time between a dashboard's queries.
   */
  private static final long QUIET = TimeUnit.MILLISECONDS.toNanos(100);

  /** A request may be parsed, analysed and optimised for so long before anything else shows. */
  private static final long QUIET_AFTER_REQUEST = TimeUnit.MILLISECONDS.toNanos(300);

  /** One second in this many is spared anyway, or a server that is never idle would stay cold. */
  private static final int SHARE = 8;

  private final long created = System.nanoTime();
  private final AtomicInteger running = new AtomicInteger();
  private volatile long lastSeen = System.nanoTime();

  private volatile long lastRequest = System.nanoTime();

  Activity() {}

  /** A client has sent something, which may or may not become a query. */
  public void request() {
    lastRequest = System.nanoTime();
  }

  /** Something short has happened, such as a step of planning. */
  public void touch() {
    if (!WarmUpThread.isCurrent()) {
      lastSeen = System.nanoTime();
    }
  }

  public void begin() {
    running.incrementAndGet();
  }

  public void end() {
    touch();
    running.updateAndGet(count -> Math.max(0, count - 1));
  }

  /** Whether warming that no query waits for may go on, at this {@link System#nanoTime}. */
  boolean hasTimeToSpare(long now) {
    return isQuiet(now) || TimeUnit.NANOSECONDS.toSeconds(now - created) % SHARE == SHARE - 1;
  }

  /** Whether work may go on that is worth nothing on a busy server, which does it by itself. */
  boolean isIdle(long now) {
    return isQuiet(now) && now - lastRequest > QUIET_AFTER_REQUEST;
  }

  private boolean isQuiet(long now) {
    return running.get() == 0 && now - lastSeen > QUIET;
  }
}
