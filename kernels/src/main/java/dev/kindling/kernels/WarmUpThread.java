package dev.kindling.kernels;

/**
 * A thread that runs made-up queries for the JIT. What it does is nobody's work: it is not counted,
 * makes no shape hot, and does not keep the JVM from being idle.
 */
public final class WarmUpThread extends Thread {
  public WarmUpThread(Runnable work) {
    // It inherits none of Spark's thread-locals, such as a job group or the active session.
    super(null, work, "kindling-query-warmer", 0, false);
    setDaemon(true);
  }

  public static boolean isCurrent() {
    return Thread.currentThread() instanceof WarmUpThread;
  }
}
