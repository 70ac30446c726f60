package dev.kindling.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown page of the README or the docs, as the parts that {@link DocsExamplesTest} checks. */
record DocsPage(Path path, String text) {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\\n(.*?)^```$\\s*");
  private static final Pattern TABLE =
      Pattern.compile("(?m)^\\| (\\w+) \\|.*\\n\\|-.*\\n((?:\\|.*\\n)+)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ .*");
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");

  /**
   * A fenced block.
   *
   * @param query the {@code sql} block directly before it, or empty
   */
  record Block(String place, String language, String body, String query) {}

  /**
   * A table.
   *
   * @param title the heading of its first column
   * @param names all that is in backticks in that column
   */
  record Table(String place, String section, String title, List<String> names) {}

  static List<DocsPage> all() throws IOException {
    List<DocsPage> pages = new ArrayList<>();
    try (Stream<Path> docs = Files.walk(Path.of("../docs"))) {
      for (Path file : Stream.concat(Stream.of(Path.of("../README.md")), docs.sorted()).toList()) {
        if (file.toString().endsWith(".md")) {
          pages.add(new DocsPage(file, Files.readString(file)));
        }
      }
    }
    return pages;
  }

  List<Block> blocks() {
    List<Block> blocks = new ArrayList<>();
    MatchResult last = null;
    for (MatchResult block : BLOCK.matcher(text).results().toList()) {
      String query =
          (last != null && last.end() == block.start() && last.group(1).equals("sql"))
              ? last.group(2)
              : "";
      blocks.add(new Block(place(block), block.group(1), block.group(2), query));
      last = block;
    }
    return blocks;
  }

  List<Table> tables() {
    return TABLE.matcher(text).results().map(this::table).toList();
  }

  private Table table(MatchResult table) {
    String section =
        HEADING
            .matcher(text)
            .region(0, table.start())
            .results()
            .map(MatchResult::group)
            .reduce("", (_, later) -> later);
    List<String> names =
        table
            .group(2)
            .lines()
            .flatMap(row -> CODE.matcher(row.split("\\|", -1)[1]).results())
            .map(code -> code.group(1))
            .toList();
    return new Table(place(table), section, table.group(1), names);
  }

  private String place(MatchResult part) {
    return Path.of("..").relativize(path)
        + ":"
        + (text.substring(0, part.start()).lines().count() + 1);
  }
}
