package dev.kindling.kernels;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Whether queries are running in this JVM, so that warming can yield to them. */
public final class Activity {
  /** Longer than the gaps within a query: between planning, its stages and its reply. */
  private static final long QUIET = TimeUnit.MILLISECONDS.toNanos(500);

  /** One second in this many is spared anyway, or a server that is never idle would stay cold. */
  private static final int SHARE = 8;

  private final long created = System.nanoTime();
  private final AtomicInteger running = new AtomicInteger();
  private volatile long lastSeen = System.nanoTime();

  Activity() {}

  /** Something short has happened, such as a step of planning. */
  public void touch() {
    lastSeen = System.nanoTime();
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
    boolean idle = running.get() == 0 && now - lastSeen > QUIET;
    return idle || TimeUnit.NANOSECONDS.toSeconds(now - created) % SHARE == SHARE - 1;
  }
}
