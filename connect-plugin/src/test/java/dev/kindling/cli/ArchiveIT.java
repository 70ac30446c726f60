package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ArchiveIT {
  @TempDir Path scratch;

  @Test
  void emitRunsFromAnUnpackedArchiveAndTheOtherCommandsSayWhatTheyNeed() throws Exception {
    Path launcher = unpack(scratch);
    try (Launch emit = Launch.of(launcher, Map.of(), scratch, "emit", "year(d)")) {
      assertThat(emit.output()).contains("year(c0:int)");
    }
    try (Launch site = Launch.of(launcher, Map.of(), scratch, "site")) {
      assertThat(site.refusal()).contains("needs Kindling's sources");
    }
  }

  /** Gives the launcher, in a path with a space. */
  static Path unpack(Path scratch) throws Exception {
    Path folder = Files.createDirectory(scratch.resolve("my tools"));
    var tar = new ProcessBuilder("tar", "-xf", "target/kindling.tar", "-C", folder.toString());
    assertThat(tar.start().waitFor()).as("tar's exit code").isZero();
    return folder.resolve("kindling/kindling");
  }
}
