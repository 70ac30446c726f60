package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two ways in which a new user gets Kindling, each into a path with a space. */
final class DownloadTrial {
  @TempDir Path scratch;

  @Test
  void theArchiveRunsTheDemoAndServes() throws Exception {
    Path launcher = ArchiveIT.unpack(scratch);
    try (Launch demo = Launch.of(launcher, Map.of(), scratch, "demo", "--rows", "1000000")) {
      assertThat(demo.output()).contains("fused");
    }
    assertServes(launcher);
  }

  @Test
  void aCloneOfTheLastCommitBuildsAndServes() throws Exception {
    Path clone = scratch.resolve("my clone");
    var git =
        new ProcessBuilder("git", "clone", "-q", "file://" + Launch.CHECKOUT, clone.toString());
    assertThat(git.start().waitFor()).as("git's exit code").isZero();
    assertServes(clone.resolve("kindling"));
  }

  private void assertServes(Path launcher) throws Exception {
    try (Launch server =
        Launch.of(launcher, Map.of(), scratch, "serve", "--port=0", "--conf=spark.ui.port=0")) {
      server.awaitOutput("Ready at sc://127.0.0.1:\\d+");
      assertThat(server.errors()).doesNotContain("WARN", "ERROR");
    }
  }
}
