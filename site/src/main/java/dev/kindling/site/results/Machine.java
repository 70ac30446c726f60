package dev.kindling.site.results;

/** Where a run was made. */
public record Machine(String cpu, String arch, String os, int cores, int vectorBits) {

  /** Names the hardware. The OS is left out: a runner's kernel changes from week to week. */
  public String label() {
    return "%s, %s, %s %s, %s-bit vectors"
        .formatted(cpu, arch, cores, cores == 1 ? "core" : "cores", vectorBits);
  }
}
