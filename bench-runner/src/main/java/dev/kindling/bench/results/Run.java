package dev.kindling.bench.results;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One run of one suite: the content of a results file, as {@code results/schema.json} has it. */
public record Run(
    int format,
    String suite,
    String question,
    String method,
    String command,
    String started,
    long seconds,
    boolean quick,
    String commit,
    boolean dirty,
    Machine machine,
    String jdk,
    List<String> flags,
    Map<String, String> engines,
    List<Measurement> measurements) {

  public static final int FORMAT = 1;

  /** Adds the file to a folder, whole or not at all, and never over another. */
  public Path writeTo(Path folder) throws IOException {
    String name =
        String.join(
            "-", suite, started.replaceAll("[-:]", ""), machine.arch(), commit.substring(0, 7));
    Path partial = folder.resolve("." + UUID.randomUUID() + ".partial");
    partial.toFile().deleteOnExit();
    try {
      String json = new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(this);
      Files.writeString(partial, json + "\n");
      return Files.move(partial, folder.resolve(name + ".json"));
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
