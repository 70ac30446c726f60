package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * All that commit 84c43a2 offered still works. Its files are in the resources' {@code released}.
 */
final class ReleasedIT {
  private static final Path RELEASED = Path.of("src/test/resources/released");

  @TempDir Path scratch;

  @Test
  void itsShapesSettingsAndFunctionsWorkOnAServer() throws Exception {
    Path shapes = Files.createDirectory(scratch.resolve("shapes"));
    Files.copy(RELEASED.resolve("shapes.txt"), shapes.resolve("shapes.txt"));
    try (Served server =
        Served.start(scratch, Map.of(), "--conf=spark.kindling.shapes.dir=" + shapes)) {
      List<String> stored = Files.readAllLines(RELEASED.resolve("shapes.txt"));
      assertThat(server.rows("SELECT shape FROM kindling_shapes()"))
          .containsAll(stored.subList(1, stored.size()));
      for (List<String> setting : offered("set")) {
        for (String value : rest(setting)) {
          server.rows("SET " + setting.getFirst() + "=" + value);
          assertThat(server.rows("SELECT sum(id * 3 % 7) FROM range(7000)"))
              .containsExactly("21000");
        }
      }
      for (List<String> function : offered("columns")) {
        assertThat(server.rows("DESCRIBE QUERY SELECT * FROM " + function.getFirst()))
            .map(row -> row.replaceFirst("\\|", ":").replaceFirst("\\|.*", ""))
            .containsAll(rest(function));
      }
      offered("stats")
          .forEach(names -> assertThat(server.client().stats().keySet()).containsAll(names));
      assertThat(server.launch().errors())
          .contains("tables are temporary")
          .doesNotContain("damaged");
    }
  }

  /** The demo and the server have tests of their own, which take longer. */
  @Test
  void itsCommandsTakeTheirOptions() throws Exception {
    for (List<String> command : offered("parse")) {
      assertThat(
              Main.commandLine()
                  .parseArgs(command.toArray(String[]::new))
                  .subcommand()
                  .commandSpec()
                  .name())
          .isEqualTo(command.getFirst());
    }
    assertThat(Main.commandLine().getUsageMessage()).contains(offered("help").getFirst());

    // A stand-in, since the real Maven is running this test.
    Path maven =
        Files.writeString(
            Files.createDirectory(scratch.resolve("bin")).resolve("mvn"), "#!/bin/sh\n");
    assertThat(maven.toFile().setExecutable(true)).isTrue();
    Path launcher = Files.copy(Launch.CHECKOUT.resolve("kindling"), scratch.resolve("kindling"));
    Map<String, String> path = Map.of("PATH", maven.getParent() + ":" + System.getenv("PATH"));
    for (List<String> command : offered("launch")) {
      try (Launch run = Launch.of(launcher, path, scratch, command.toArray(String[]::new))) {
        assertThat(run.exitCode()).as("%s", command).isZero();
      }
    }
  }

  @Test
  void emitGivesItsKeysAndFiles() throws Exception {
    Path out = scratch.resolve("kernel");
    try (Launch emit =
        Launch.of(
            scratch,
            "emit",
            "--schema",
            "d date, i int",
            "--out",
            out.toString(),
            "--json",
            "date_add(d, 7)")) {
      assertThat(new ObjectMapper().readTree(emit.output()).fieldNames())
          .toIterable()
          .containsAll(offered("emit").getFirst());
    }
    assertThat(out).isDirectoryContaining("glob:**.class");
  }

  @Test
  void itsClassesAndMessagesRemain() throws Exception {
    for (List<String> type : offered("class")) {
      assertThat(Class.forName(type.getFirst(), false, getClass().getClassLoader()).getMethods())
          .extracting(Method::getName)
          .containsAll(rest(type));
    }
    assertThat(declarations(Path.of("src/main/resources/kindling.proto")))
        .containsSubsequence(declarations(RELEASED.resolve("kindling.proto")));
  }

  private static List<String> declarations(Path proto) throws IOException {
    return Files.readAllLines(proto).stream()
        .map(line -> line.replaceFirst("//.*", "").strip())
        .filter(line -> !line.isEmpty())
        .toList();
  }

  /** The words that follow the kind, for each line of that kind. */
  private static List<List<String>> offered(String kind) throws IOException {
    List<List<String>> lines =
        Files.readAllLines(RELEASED.resolve("offered.txt")).stream()
            .filter(line -> line.startsWith(kind + " "))
            .map(line -> rest(List.of(line.split(" ", -1))))
            .toList();
    assertThat(lines).isNotEmpty();
    return lines;
  }

  private static List<String> rest(List<String> words) {
    return words.subList(1, words.size());
  }
}
