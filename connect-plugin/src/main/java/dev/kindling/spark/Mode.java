package dev.kindling.spark;

/** The values of {@code spark.kindling.mode}. */
public enum Mode {
  /** Kernels run where they gain. */
  AUTO,
  /** Spark's own plans and code. */
  OFF,
  /** A query fails if one of its projections, filters or scan-side aggregates is declined. */
  REQUIRE
}
