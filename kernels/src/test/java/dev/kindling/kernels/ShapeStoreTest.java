package dev.kindling.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.kernels.emit.Emitter;
import dev.kindling.kernels.shape.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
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
  void somethingThatIsNotAFileGivesOneWarning() throws IOException {
    Files.createDirectory(file());
    assertThat(new ShapeStore(folder).load()).isEmpty();
    assertThat(warnings.messages).singleElement().asString().contains("not a regular file");
  }

  @Test
  void aFuzzedFileGivesShapesThatRunAndAtMostOneWarning() throws IOException {
    String sound = fixture() + ladder(2) + "\n";
    Random random = new Random(1);
    int loaded = 0;
    int refused = 0;
    try (Engine engine = new Engine(Emitter.preferred(), 1000)) {
      for (int round = 0; round < 2000; round++) {
        Files.writeString(file(), mutated(sound, random), StandardCharsets.ISO_8859_1);
        warnings.messages.clear();
        for (Shape shape : new ShapeStore(folder).load()) {
          assertThat(engine.lookUp(shape).program(Tier.FUSED)).isNotNull();
          loaded++;
        }
        assertThat(warnings.messages).hasSizeLessThan(2);
        refused += warnings.messages.size();
      }
    }
    assertThat(loaded).isPositive();
    assertThat(refused).isPositive();
  }

  private static String mutated(String text, Random random) {
    StringBuilder mutant = new StringBuilder(text);
    for (int edits = 1 + random.nextInt(3); edits > 0 && !mutant.isEmpty(); edits--) {
      int at = random.nextInt(mutant.length());
      int from = random.nextInt(text.length());
      String piece = text.substring(from, Math.min(text.length(), from + 1 + random.nextInt(30)));
      switch (random.nextInt(6)) {
        case 0 -> mutant.setCharAt(at, (char) random.nextInt(256));
        case 1 -> mutant.setCharAt(at, (char) ('0' + random.nextInt(10)));
        case 2 -> mutant.delete(at, at + piece.length());
        case 3 -> mutant.insert(at, piece);
        case 4 -> mutant.insert(at, piece.repeat(random.nextInt(2000)));
        default -> mutant.setLength(at);
      }
    }
    return mutant.toString();
  }

  @Test
  void aServerThatIsKilledWhileSavingLeavesAWholeFileAndNoLock() throws Exception {
    for (int kill = 0; kill < 3; kill++) {
      Files.deleteIfExists(file());
      Process server = server("1", "1000000000");
      try {
        Await.until(() -> new ShapeStore(folder).load().size() > 8);
      } finally {
        server.destroyForcibly().waitFor();
      }
      ShapeStore next = new ShapeStore(folder);
      assertThat(next.load()).hasSizeGreaterThan(8);
      next.remember(ladder(99));
      assertThat(next.load()).startsWith(ladder(99));
    }
    assertThat(warnings.messages).isEmpty();
  }

  @Test
  void halfADraftFromAKilledServerIsIgnoredAndReplaced() throws IOException {
    Files.writeString(file(), fixture());
    Files.writeString(folder.resolve("shapes.new"), fixture().repeat(9) + "n2 = ad");
    ShapeStore store = new ShapeStore(folder);
    store.remember(ladder(1));
    assertThat(store.load()).hasSize(3);
    assertThat(warnings.messages).isEmpty();
  }

  @Test
  void twoServersLoseNoneOfEachOthersShapes() throws IOException, InterruptedException {
    for (Process server : List.of(server("1", "16"), server("17", "16"))) {
      assertThat(server.waitFor()).isZero();
    }
    assertThat(new ShapeStore(folder).load())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, 32).mapToObj(ShapeStoreTest::ladder).toList());
  }

  private Process server(String first, String saves) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes = System.getProperty("java.class.path");
    return new ProcessBuilder(
            java, "-cp", classes, Server.class.getName(), folder.toString(), first, saves)
        .start();
  }

  /** Saves sixteen shapes in turn, in a JVM of its own. */
  static final class Server {
    private Server() {}

    public static void main(String[] args) {
      ShapeStore store = new ShapeStore(Path.of(args[0]));
      IntStream.range(0, Integer.parseInt(args[2]))
          .forEach(i -> store.remember(ladder(Integer.parseInt(args[1]) + i % 16)));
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
