package dev.kindling.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table in the docs that a test makes. {@code -Dkindling.update=true} writes it. */
public final class DocsTable {
  private DocsTable() {}

  /** The table is found by its first line. */
  public static void assertCurrent(String name, String table) throws IOException {
    Path page = Path.of("../docs", name);
    String header = Pattern.quote(table.lines().findFirst().orElseThrow());
    String generated =
        Files.readString(page)
            .replaceFirst(header + "\n(\\|.*\n)*", Matcher.quoteReplacement(table));
    if (Boolean.getBoolean("kindling.update")) {
      Files.writeString(page, generated);
    }
    assertThat(Files.readString(page))
        .as("docs/%s; run this test with -Dkindling.update=true to write it", name)
        .contains(table)
        .isEqualTo(generated);
  }
}
