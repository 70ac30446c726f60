package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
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
    Path checkout = scratch.resolve("a new checkout");
    Path source = write(checkout.resolve("kernels/src/main/A.java"), "");
    Files.copy(LAUNCHER, checkout.resolve("kindling"));
    Path link = Files.createSymbolicLink(scratch.resolve("link"), checkout.resolve("kindling"));
    // The decision to build is under test. A real build would take a minute each time.
    Path maven =
        write(
            scratch.resolve("bin/mvn"),
            """
            #!/bin/sh
            sleep 1
            [ -e '%s' ] || { echo '[ERROR] no source'; exit 1; }
            touch '%s'
            """
                .formatted(source, checkout.resolve("connect-plugin/target/kindling.jar")));
    assertThat(maven.toFile().setExecutable(true)).isTrue();
    Map<String, String> path = Map.of("PATH", maven.getParent() + ":" + System.getenv("PATH"));

    try (Launch first = Launch.of(link, path, scratch, "build");
        Launch second = Launch.of(link, path, scratch, "build")) {
      assertThat(first.output() + second.output()).isEmpty();
      assertThat(first.errors() + second.errors()).containsOnlyOnce("kindling: building");
    }
    try (Launch fresh = Launch.of(link, path, scratch, "build")) {
      assertThat(fresh.output() + fresh.errors()).isEmpty();
    }

    Files.delete(source);
    try (Launch broken = Launch.of(link, path, scratch, "build")) {
      assertThat(broken.exitCode()).isEqualTo(1);
      assertThat(broken.errors()).contains("[ERROR] no source", "the build failed");
      assertThat(broken.stdout()).isEmptyFile();
    }
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
