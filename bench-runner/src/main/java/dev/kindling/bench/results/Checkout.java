package dev.kindling.bench.results;

import java.nio.file.Path;

/** The source that a run measured. */
public record Checkout(String commit, boolean dirty) {
  /** The results of earlier suites do not make a tree dirty. Without Git, it counts as dirty. */
  public static Checkout of(Path root) {
    return new Checkout(
        Tool.output(root, "git", "rev-parse", "HEAD").orElse("unknown"),
        Tool.output(root, "git", "status", "--porcelain", "--", ".", ":!results")
            .map(changes -> !changes.isEmpty())
            .orElse(true));
  }
}
