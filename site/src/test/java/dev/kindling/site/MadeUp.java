package dev.kindling.site;

import dev.kindling.site.results.Results;
import dev.kindling.site.results.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The tests' results files. Nothing in them was measured. */
final class MadeUp {
  static final Path FOLDER = Path.of("src/test/resources/made-up");

  /** What every free text of the run "markup" holds. */
  static final String MARKUP = "<b id=\"markup\">'a' & {{b}} | *c*</b></script> 日本";

  static final Results RESULTS = read(FOLDER);

  /** Runs with totals and peers, laid out as the runner's suites lay them out. */
  static final Results WORKLOADS = read(Path.of("src/test/resources/made-up-workloads"));

  private MadeUp() {}

  static Results read(Path folder) {
    try {
      return Results.read(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Run run(String id) {
    return RESULTS.runs().stream().filter(run -> run.id().equals(id)).findFirst().orElseThrow();
  }

  static String text(String id) throws IOException {
    return Files.readString(FOLDER.resolve(id + ".json"));
  }

  static void copy(String id, Path folder) throws IOException {
    Files.writeString(folder.resolve(id + ".json"), text(id));
  }

  /** Writes a changed copy of a run into the folder. */
  static void copy(String id, Path folder, Consumer<ObjectNode> change) throws IOException {
    ObjectNode tree = (ObjectNode) JsonMapper.shared().readTree(text(id));
    change.accept(tree);
    Files.writeString(folder.resolve(id + ".json"), tree.toPrettyString());
  }
}
