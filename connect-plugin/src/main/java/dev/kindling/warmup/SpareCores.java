package dev.kindling.warmup;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Whether other processes leave room for warming, which takes a core for its thread and one for the
 * JIT. On a small machine, the client that is reading the last result is such a process.
 */
public final class SpareCores implements BooleanSupplier {
  /** Some tens of the ticks in which the system counts processor time. */
  private static final long WINDOW = TimeUnit.MILLISECONDS.toNanos(250);

  /** In cores: what other processes may lose. */
  private static final double TOLERANCE = 0.4;

  private long sampled = System.nanoTime();
  private boolean spare = true;

  @Override
  public boolean getAsBoolean() {
    long now = System.nanoTime();
    if (now - sampled >= WINDOW) {
      sampled = now;
      var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
      // Each is a share of all cores since it was last asked, or negative if it is unknown.
      spare =
          leavesRoom(
              system.getCpuLoad() - system.getProcessCpuLoad(), system.getAvailableProcessors());
    }
    return spare;
  }

  static boolean leavesRoom(double shareOfOthers, int cores) {
    return shareOfOthers * cores <= Math.max(0, cores - 2) + TOLERANCE;
  }
}
