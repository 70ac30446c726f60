package dev.kindling.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.shape.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShapeStoreTest {
  private final LoggedWarnings warnings = new LoggedWarnings();
  @TempDir private Path folder;

  @AfterEach
  void stopListening() {
    warnings.close();
  }

  @Test
  void formatOneIsReadAndWrittenAsReleased() throws IOException {
    Files.writeString(file(), fixture());
    List<Shape> shapes = new ShapeStore(folder).load();
    assertThat(shapes).hasSize(2);
    Files.delete(file());
    shapes.reversed().forEach(new ShapeStore(folder)::remember);
    assertThat(file()).hasContent(fixture());
    assertThat(warnings.messages).isEmpty();
  }

  @Test
  void aFileSavedByAWindowsEditorReadsTheSame() throws IOException {
    Files.writeString(file(), "\uFEFF" + fixture().replace("\n", " \r\n\r\n"));
    assertThat(new ShapeStore(folder).load()).hasSize(2);
    assertThat(warnings.messages).isEmpty();
  }

  @Test
  void onlyTheMostRecentShapesAreKept() {
    ShapeStore store = new ShapeStore(folder.resolve("new/folder"));
    IntStream.rangeClosed(1, 40).forEach(entries -> store.remember(ladder(entries)));
    store.remember(ladder(20));
    store.remember(ladder(1000));
    assertThat(store.load())
        .hasSize(ShapeStore.MAX_SHAPES)
        .doesNotHaveDuplicates()
        .startsWith(ladder(20), ladder(40))
        .endsWith(ladder(9));
    assertThat(warnings.messages).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\0\0\0", "out(c0:int)", "kindling-shapes 1\nn1 = ye\nout(n7)"})
  void aDamagedFileGivesOneWarningAndIsReplaced(String text) throws IOException {
    Files.writeString(file(), text);
    ShapeStore store = new ShapeStore(folder);
    assertThat(store.load()).isEmpty();
    store.remember(ladder(1));
    assertThat(store.load()).containsExactly(ladder(1));
    assertThat(warnings.messages).singleElement().asString().contains("damaged", file().toString());
  }

  @Test
  void aNewerFileGivesOneWarningAndIsLeftAlone() throws IOException {
    Files.writeString(file(), "kindling-shapes 2\nanything");
    ShapeStore store = new ShapeStore(folder);
    assertThat(store.load()).isEmpty();
    store.remember(ladder(1));
    assertThat(file()).hasContent("kindling-shapes 2\nanything");
    assertThat(warnings.messages).singleElement().asString().contains("version 2");
  }

  @Test
  void aFolderThatCannotBeWrittenGivesOneWarning() throws IOException {
    ShapeStore store = new ShapeStore(Files.createFile(folder.resolve("a file")));
    store.remember(ladder(1));
    store.remember(ladder(2));
    assertThat(store.load()).isEmpty();
    assertThat(warnings.messages).singleElement().asString().contains("cannot be written");
  }

  @Test
  void twoServersLoseNoneOfEachOthersShapes() throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes = System.getProperty("java.class.path");
    List<Process> servers = new ArrayList<>();
    for (String first : List.of("1", "17")) {
      servers.add(
          new ProcessBuilder(java, "-cp", classes, Server.class.getName(), folder.toString(), first)
              .start());
    }
    for (Process server : servers) {
      assertThat(server.waitFor()).isZero();
    }
    assertThat(new ShapeStore(folder).load())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, 32).mapToObj(ShapeStoreTest::ladder).toList());
  }

  /** Remembers sixteen shapes in a JVM of its own. */
  static final class Server {
    private Server() {}

    public static void main(String[] args) {
      ShapeStore store = new ShapeStore(Path.of(args[0]));
      IntStream.range(0, 16).forEach(i -> store.remember(ladder(Integer.parseInt(args[1]) + i)));
    }
  }

  private Path file() {
    return folder.resolve(ShapeStore.FILE);
  }

  private static Shape ladder(int entries) {
    return Samples.ladder(entries).shape();
  }

  private static String fixture() throws IOException {
    try (InputStream in = ShapeStoreTest.class.getResourceAsStream("/shapes-v1/shapes.txt")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
