package dev.kindling.kernels;

import java.util.Locale;

/** What evaluates a block, slowest first. */
public enum Tier {
  /** The caller's own path: no kernel. */
  SPARK,
  /** One small kernel per function, chained. */
  PRIMITIVES,
  /** One class emitted for the whole shape. */
  FUSED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
