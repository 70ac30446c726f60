package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class LauncherIT {
  private static final Path LAUNCHER = Launch.CHECKOUT.resolve("kindling");

  @TempDir Path scratch;

  @Test
  void findsJdk25WhenJavaHomeIsSomethingElse() throws Exception {
    Map<String, String> environment =
        Map.of("JAVA_HOME", scratch.toString(), "JAVA25_HOME", System.getProperty("java.home"));
    try (Launch run = Launch.of(LAUNCHER, environment, scratch, "jdk")) {
      assertThat(Path.of(run.output().strip(), "release")).content().contains("JAVA_VERSION=\"25");
    }
  }

  @Test
  void saysHowToGetJdk25() throws Exception {
    Map<String, String> environment = Map.of("KINDLING_JAVA_HOME", scratch.toString());
    try (Launch run = Launch.of(LAUNCHER, environment, scratch, "demo")) {
      assertThat(run.refusal()).contains("JDK 25", "Install one");
    }
  }

  @Test
  void refusesAnUnknownCommand() throws Exception {
    try (Launch run = Launch.of(scratch, "ignite")) {
      assertThat(run.refusal()).contains("ignite");
    }
  }

  @Test
  void buildsOnceForTwoCallersAndAgainWhenASourceGoes() throws Exception {
    Path copy = copySources(scratch.resolve("a new checkout"));
    Path link = Files.createSymbolicLink(scratch.resolve("link"), copy.resolve("kindling"));
    try (Launch first = Launch.of(link, Map.of(), scratch, "--help");
        Launch second = Launch.of(link, Map.of(), scratch, "--help")) {
      assertThat(first.output()).startsWith("Usage: kindling").isEqualTo(second.output());
      assertThat(first.errors() + second.errors()).containsOnlyOnce("kindling: building");
    }
    try (Launch fresh = Launch.of(link, Map.of(), scratch, "--help")) {
      assertThat(fresh.output()).startsWith("Usage: kindling");
      assertThat(fresh.errors()).isEmpty();
    }

    Files.delete(copy.resolve("kernels/src/main/java/dev/kindling/kernels/data/Lane.java"));
    try (Launch broken = Launch.of(link, Map.of(), scratch, "--help")) {
      assertThat(broken.exitCode()).isEqualTo(1);
      assertThat(broken.errors()).contains("the build failed");
      assertThat(broken.stdout()).isEmptyFile();
    }
  }

  /** The launcher, the poms and the main sources of the checkout. */
  private static Path copySources(Path copy) throws IOException {
    List<Path> wanted;
    try (Stream<Path> files = Files.walk(Launch.CHECKOUT)) {
      wanted =
          files
              .filter(Files::isRegularFile)
              .map(Launch.CHECKOUT::relativize)
              .filter(
                  file ->
                      file.toString().matches("kindling|([^/]+/){0,2}pom.xml|[^/]+/src/main/.*"))
              .toList();
    }
    for (Path file : wanted) {
      Files.createDirectories(copy.resolve(file).getParent());
      Files.copy(Launch.CHECKOUT.resolve(file), copy.resolve(file));
    }
    return copy;
  }
}
