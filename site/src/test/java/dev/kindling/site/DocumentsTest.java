package dev.kindling.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.site.pages.Documents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The generated parts of the repository's documents. */
class DocumentsTest {
  private static final Path REPOSITORY = Path.of("..");

  @TempDir Path copy;

  /** Only the files that the page names count, so a workflow's new results do not fail this. */
  @Test
  void theDocumentsAreWhatTheirResultsGive(@TempDir Path results) throws Exception {
    String page = Files.readString(REPOSITORY.resolve("docs/performance.md"));
    Matcher link = Pattern.compile("\\(\\.\\./results/([^)]+\\.json)\\)").matcher(page);
    while (link.find()) {
      Files.copy(
          REPOSITORY.resolve("results").resolve(link.group(1)), results.resolve(link.group(1)));
    }
    Files.copy(REPOSITORY.resolve("README.md"), copy.resolve("README.md"));
    List<Path> written = Documents.write(MadeUp.read(results).runs(), copy);
    assertThat(written).hasSizeGreaterThan(2);
    for (Path file : written) {
      assertThat(words(REPOSITORY.resolve(copy.relativize(file))))
          .as("%s is stale: run ./kindling site --docs", copy.relativize(file))
          .isEqualToNormalizingNewlines(words(file));
    }
  }

  @Test
  void theReadmeKeepsItsOwnTextAndLineEndings() throws Exception {
    Path readme = copy.resolve("README.md");
    Files.writeString(readme, "No table.");
    assertThatThrownBy(() -> Documents.write(MadeUp.RESULTS.runs(), copy))
        .hasMessageContaining("README.md needs the lines");
    assertThat(copy.resolve("docs")).doesNotExist();

    String real = Files.readString(REPOSITORY.resolve("README.md")).replaceAll("\\R", "\r\n");
    Files.writeString(readme, "\uFEFFFirst\r\n" + real + "Last");
    Documents.write(MadeUp.RESULTS.runs(), copy);
    assertThat(Files.readString(readme))
        .startsWith("\uFEFFFirst\r\n")
        .endsWith("Last")
        .contains("Worst case against stock Spark (Cached tables: rows out)")
        .doesNotContainPattern("[^\r]\n");
    assertThat(copy.resolve("docs/performance.md"))
        .content(UTF_8)
        .contains("**rows out at 0.5×**", "\\<b id=\"markup\"\\>'a' \\& {{b}} \\| \\*c\\*");
  }

  /** A figure's layout depends on the machine's fonts, so only its description is compared. */
  private static String words(Path file) throws IOException {
    return Files.readString(file).replaceFirst("(?s).*<desc[^>]*>(.*)</desc.*", "$1");
  }
}
