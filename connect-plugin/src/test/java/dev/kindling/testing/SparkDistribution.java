package dev.kindling.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * One of Apache's releases as PyPI has it, installed by {@code .ci/install-spark}.
 *
 * @param folder is named for the version, and holds the package {@code pyspark}
 */
public record SparkDistribution(Path folder) {
  /** Those in the folder that {@code KINDLING_SPARKS} names. */
  public static List<SparkDistribution> all() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of(required("KINDLING_SPARKS")))) {
      List<SparkDistribution> all = folders.sorted().map(SparkDistribution::new).toList();
      assertThat(all).isNotEmpty();
      return all;
    }
  }

  /** A variable of the environment. Without it a test is skipped, or fails in CI. */
  public static String required(String variable) {
    String value = System.getenv().getOrDefault(variable, "");
    String missing = variable + " is not set; see docs/internals/testing.md";
    assumeFalse(value.isEmpty() && !"true".equals(System.getenv("CI")), missing);
    assertThat(value).as(missing).isNotEmpty();
    return value;
  }

  public String version() {
    return folder.getFileName().toString();
  }

  /** Its {@code SPARK_HOME}. */
  public Path home() {
    return folder.resolve("pyspark");
  }

  public List<Path> jars() throws IOException {
    try (Stream<Path> jars = Files.list(home().resolve("jars"))) {
      return jars.toList();
    }
  }

  @Override
  public String toString() {
    return version();
  }
}
