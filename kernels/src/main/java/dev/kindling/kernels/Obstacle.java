package dev.kindling.kernels;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import com.sun.management.VMOption.Origin;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import jdk.incubator.vector.IntVector;

/** Why no kernel can become warm in a JVM. */
public enum Obstacle {
  NO_VECTOR_MODULE(
      "the module jdk.incubator.vector is missing",
      "start Java with --add-modules=jdk.incubator.vector"),
  NO_C2(
      "the C2 compiler is off",
      "use a HotSpot JDK, without -Xint, -XX:TieredStopAtLevel, -XX:CompilationMode=quick-only"
          + " or -XX:+UseJVMCICompiler"),
  FULL_CODE_CACHE(
      "the code cache is full, and the JVM has stopped compiling",
      "raise -XX:ReservedCodeCacheSize, and leave -XX:+UseCodeCacheFlushing on"),
  NARROW_VECTORS(
      "vectors are narrower than 128 bits",
      "remove -XX:MaxVectorSize, or use a processor with AVX2 or NEON"),
  NO_ALLOCATION_COUNT(
      "the JVM does not count allocated bytes",
      "do not call ThreadMXBean.setThreadAllocatedMemoryEnabled(false)");

  private final String cause;
  private final String cure;

  Obstacle(String cause, String cure) {
    this.cause = cause;
    this.cure = cure;
  }

  /** The first that this JVM has. */
  public static Optional<Obstacle> find() {
    if (!hasVectorModule()) {
      return Optional.of(NO_VECTOR_MODULE);
    }
    if (!flagsAllowC2()) {
      return Optional.of(NO_C2);
    }
    if (!value("UseCompiler").equals("true")) {
      return Optional.of(startedWithoutCompiler() ? NO_C2 : FULL_CODE_CACHE);
    }
    if (IntVector.SPECIES_PREFERRED.vectorBitSize() < 128) {
      return Optional.of(NARROW_VECTORS);
    }
    return Jit.allocated() < 0 ? Optional.of(NO_ALLOCATION_COUNT) : Optional.empty();
  }

  static boolean hasVectorModule() {
    return ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent();
  }

  private static boolean flagsAllowC2() {
    return (value("TieredStopAtLevel").equals("4") || value("TieredCompilation").equals("false"))
        && !value("CompilationMode").equals("quick-only")
        && !value("UseJVMCICompiler").equals("true");
  }

  /** If not, HotSpot has cleared {@code UseCompiler} itself, for want of room for code. */
  private static boolean startedWithoutCompiler() {
    return System.getProperty("java.vm.info", "").contains("interpreted mode")
        || option("UseCompiler").map(flag -> flag.getOrigin() != Origin.DEFAULT).orElse(true);
  }

  private static String value(String name) {
    return option(name).map(VMOption::getValue).orElse("");
  }

  private static Optional<VMOption> option(String name) {
    var hotSpot = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    try {
      return hotSpot == null ? Optional.empty() : Optional.of(hotSpot.getVMOption(name));
    } catch (IllegalArgumentException _) {
      return Optional.empty(); // This JVM has no such option, or hides it because it is not in use.
    }
  }

  /** The cause and the cure. */
  @Override
  public String toString() {
    return cause + "; " + cure;
  }
}
