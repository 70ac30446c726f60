package dev.kindling.site;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.site.results.Results;
import dev.kindling.site.results.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultsTest {
  @TempDir Path folder;

  @Test
  void aFileReadsTheSameHoweverItWasSaved() throws IOException {
    String text = MadeUp.text("markup");
    for (String saved : List.of(text.replace("\n", "\r\n"), "\uFEFF" + text, text + "\n\n")) {
      Files.writeString(folder.resolve("markup.json"), saved);
      assertThat(MadeUp.read(folder).runs()).containsExactly(MadeUp.run("markup"));
    }
    Files.writeString(folder.resolve("markup.json"), text, UTF_16);
    assertThat(MadeUp.read(folder).runs()).containsExactly(MadeUp.run("markup"));
    MadeUp.copy("markup", folder, _ -> {});
    assertThat(MadeUp.read(folder).runs()).containsExactly(MadeUp.run("markup"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          "format": 1          | "format": 2, "more": 0      | it has format 2, and this site reads format 1
          "format": 1,         | ``                          | 'format'
          "format": 1          | "format": 1, "format": 1    | Duplicate
          "seconds": 61        | "seconds": 61,,             | not valid JSON at line 8
          "seconds": 61        | "seconds": "61"             | /seconds
          "suite": "cold-start"| "suite": "cold/start"       | /suite
          2001-01-05           | 2001-13-05                  | 2001-13-05
          "unit": "s"          | "unit": "min"               | /measurements/2/unit
          [9.9, 10, 10.1]      | []                          | /measurements/2/samples
          [9.9, 10, 10.1]      | [-1]                        | /measurements/2/samples/0
          [9.9, 10, 10.1]      | [1e300]                     | has a sample out of range
          "baseline": "stock"  | "baseline": "none"          | the baseline 'none', which was not measured
          "variant": "stock"   | "variant": "kindling"       | appears twice
          "stock", "unit": "ms"| "stock", "unit": "s"        | has another unit
          """)
  void aBadFileIsNamedWithItsCause(String good, String bad, String cause) throws IOException {
    Files.writeString(folder.resolve("bad.json"), MadeUp.text("cold-start").replace(good, bad));
    assertOnlyBadIsLeftOut(cause);
  }

  @Test
  void soIsWhatIsNoRunAtAll() throws IOException {
    Path bad = folder.resolve("bad.json");
    Files.writeString(bad, "");
    assertOnlyBadIsLeftOut("it holds no JSON object");
    Files.writeString(bad, MadeUp.text("codegen").substring(0, 200));
    assertOnlyBadIsLeftOut("not valid JSON");
    Files.write(bad, new byte[10_000_001]);
    assertOnlyBadIsLeftOut("the limit of 10 MB");
    Files.delete(bad);
    Files.createDirectory(bad);
    assertOnlyBadIsLeftOut("it is not a file");
  }

  @Test
  void anyFileNameGivesAnIdOfItsOwnThatFitsInAUrl() throws IOException {
    for (String name : List.of("a b.json", "a#b.json", "a~20~b.json", "A.JSON", "notes.txt")) {
      Files.writeString(folder.resolve(name), MadeUp.text("codegen"));
    }
    assertThat(MadeUp.read(folder).runs())
        .extracting(Run::id)
        .hasSize(4)
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("[\\w.~-]+"));
  }

  private void assertOnlyBadIsLeftOut(String cause) throws IOException {
    MadeUp.copy("codegen", folder);
    Results results = MadeUp.read(folder);
    assertThat(results.runs()).extracting(Run::id).containsExactly("codegen");
    assertThat(results.problems()).extracting(Results.Problem::file).containsExactly("bad.json");
    assertThat(results.problems().getFirst().cause()).contains(cause);
  }
}
