package dev.kindling.kernels;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/**
 * What can be learnt of HotSpot's compiler. Until C2 has compiled a loop, each of its vectors is a
 * heap object, so a loop is compiled exactly when it allocates nothing.
 */
final class Jit {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Jit() {}

  /** The bytes that this thread has allocated so far. */
  static long allocated() {
    return THREADS.getCurrentThreadAllocatedBytes();
  }
}
