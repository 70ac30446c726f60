package dev.kindling.kernels;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;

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

  /** Why no kernel can become warm in this JVM, if none can. */
  static Optional<String> obstacle() {
    var options = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    if (options.getVMOption("UseCompiler").getValue().equals("false")
        || !options.getVMOption("TieredStopAtLevel").getValue().equals("4")) {
      return Optional.of("the C2 compiler is off (-Xint or -XX:TieredStopAtLevel)");
    }
    return allocated() < 0
        ? Optional.of("the JVM does not count allocated bytes")
        : Optional.empty();
  }
}
