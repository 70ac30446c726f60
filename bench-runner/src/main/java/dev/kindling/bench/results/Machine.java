package dev.kindling.bench.results;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import jdk.incubator.vector.VectorShape;

/** The hardware of a run. It holds nothing that names a host or a user. */
public record Machine(String cpu, String arch, String os, int cores, int vectorBits) {
  private static final Path CPU_INFO = Path.of("/proc/cpuinfo");

  public static Machine current() throws IOException {
    String arch = System.getProperty("os.arch");
    return new Machine(
        cpuName().orElse("unknown " + arch),
        arch,
        System.getProperty("os.name"),
        Runtime.getRuntime().availableProcessors(),
        preferredVectorBits());
  }

  public static int preferredVectorBits() {
    return VectorShape.preferredShape().vectorBitSize();
  }

  /** Arm's {@code /proc/cpuinfo} has part numbers and no name, and macOS has no such file. */
  private static Optional<String> cpuName() throws IOException {
    Path here = Path.of(".");
    return modelName(Files.exists(CPU_INFO) ? Files.readString(CPU_INFO) : "")
        .or(() -> Tool.output(here, "lscpu").flatMap(Machine::modelName))
        .or(() -> Tool.output(here, "sysctl", "-n", "machdep.cpu.brand_string"));
  }

  private static Optional<String> modelName(String listing) {
    return listing
        .lines()
        .filter(line -> line.matches("(?i)\\s*model name\\s*:.*\\S.*"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst();
  }
}
