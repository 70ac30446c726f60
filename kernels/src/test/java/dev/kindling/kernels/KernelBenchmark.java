package dev.kindling.kernels;

import com.sun.management.OperatingSystemMXBean;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.emit.Emitter;
import java.lang.management.ManagementFactory;

/** Measures warm-up and the ladder with no Spark around them: see docs/internals/kernels.md. */
final class KernelBenchmark {
  private KernelBenchmark() {}

  /** Takes the group sizes to try. */
  public static void main(String[] args) {
    try (Engine engine = new Engine(Emitter.preferred(), 10)) {
      engine.start(null);
      System.out.printf("all primitives: warm after %d ms%n", cpuMillisToWarm(engine));
      System.out.printf("primitives: %.1f ns a row%n", nanosPerRow(engine, Tier.PRIMITIVES, 16));
    }
    for (String size : args) {
      Emitter emitter = new Emitter(Emitter.preferred().vectorBits(), Integer.parseInt(size));
      try (Engine engine = new Engine(emitter, 10)) {
        for (int entries : new int[] {16, 100}) {
          engine.warmer.request(engine.lookUp(Samples.ladder(entries).shape()).fusedWarmUp());
          System.out.printf(
              "groups of %s, ladder %d: warm after %d ms, %.1f ns a row%n",
              size, entries, cpuMillisToWarm(engine), nanosPerRow(engine, Tier.FUSED, entries));
        }
      }
    }
  }

  private static long cpuMillisToWarm(Engine engine) {
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long start = system.getProcessCpuTime();
    Await.until(() -> engine.warmer.waiting() == 0);
    return (system.getProcessCpuTime() - start) / 1_000_000;
  }

  private static double nanosPerRow(Engine engine, Tier tier, int entries) {
    Kernel kernel = new Kernel(engine, tier, Samples.ladder(entries));
    long best = Long.MAX_VALUE;
    for (int block = 0; block < 4000; block++) {
      long start = System.nanoTime();
      kernel.run(Block.ROWS);
      best = Math.min(best, System.nanoTime() - start);
    }
    return (double) best / Block.ROWS;
  }
}
