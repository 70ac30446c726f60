package dev.kindling.bench.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class ResultsTest {
  private static final Case LADDER = Case.of("ladder", Unit.MILLIS).with("entries", 16);
  private static final Case CLASSES = Case.of("classes made", Unit.CLASSES);
  private static final List<Measurement> MEASURED =
      List.of(
          LADDER.measured("stock", List.of(90.0, 30.0, 40.0, 20.0)),
          LADDER.measured("kindling", List.of(7.0)).against("stock").atLeast(5.0).on("fused"),
          LADDER.measured("other", List.of(10.0)).against("stock").atLeast(5.0),
          CLASSES.measured("kindling", List.of(1.0)).atMost(0));

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> everyCommittedFileFitsTheSchema() {
    return Stream.of(Schema.FILE.getParent().toFile().listFiles())
        .map(File::toPath)
        .filter(file -> file.toString().endsWith(".json") && !file.equals(Schema.FILE))
        .map(
            file ->
                dynamicTest(
                    file.getFileName().toString(),
                    () -> assertThat(Schema.violations(Files.readString(file))).isEmpty()));
  }

  @Test
  void aWrittenRunFitsTheSchemaAndAChangedOneDoesNot() throws IOException {
    String json = Files.readString(run(MEASURED).writeTo(folder));

    assertThat(Schema.violations(json)).isEmpty();
    assertThat(Schema.violations(json.replace("\"ms\"", "\"days\""))).isNotEmpty();
    assertThat(Schema.violations(json.replace("\"format\" : 1", "\"format\" : 2"))).isNotEmpty();
  }

  @Test
  void aFileIsNeverWrittenOverAndNothingIsLeftBesideIt() throws IOException {
    Path file = run(MEASURED).writeTo(folder);
    String first = Files.readString(file);

    assertThatThrownBy(() -> run(MEASURED.subList(0, 1)).writeTo(folder))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(file).hasContent(first);
    assertThat(folder.toFile().listFiles()).containsExactly(file.toFile());
  }

  @Test
  void outsideARepositoryTheCommitIsUnknownAndTheTreeDirty() {
    assertThat(Checkout.of(folder)).isEqualTo(new Checkout("unknown", true));
  }

  @Test
  void theTableJudgesEachTargetByMedians() {
    List<String> rows = Table.of(MEASURED).lines().toList();

    assertThat(rows.get(1)).contains("ladder entries=16", "35 ms", "20 to 90");
    assertThat(rows.get(2)).contains("5x stock", "5x: met", "fused");
    assertThat(rows.get(3)).contains("3.5x stock", "5x: MISSED");
    assertThat(rows.get(4)).contains("at most 0: MISSED");
  }

  private static Run run(List<Measurement> measurements) throws IOException {
    return new Run(
        Run.FORMAT,
        "throughput",
        "How fast?",
        "By a clock.",
        "mvn",
        "2026-01-02T03:04:05Z",
        1,
        false,
        "unknown",
        true,
        Machine.current(),
        "25",
        List.of(),
        Map.of("spark", "4.2.0"),
        measurements);
  }
}
