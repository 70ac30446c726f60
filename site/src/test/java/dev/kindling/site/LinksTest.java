package dev.kindling.site;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The links between the repository's Markdown files. */
class LinksTest {
  private static final Pattern SKIPPED = Pattern.compile("\\..*|target|node_modules");
  private static final Pattern FENCED = Pattern.compile("(?ms)^```.*?^```");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

  /** A path and an anchor, either of which may be empty. A URL has a colon, and does not match. */
  private static final Pattern LINK = Pattern.compile("\\]\\(([^:#)\\s]*)#?([^:)\\s]*)\\)");

  @Test
  void everyRelativeLinkAndAnchorResolves() throws IOException {
    List<Path> pages = pagesIn(Path.of(".."));
    assertThat(pages).contains(Path.of("../README.md"));
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      Matcher link = LINK.matcher(prose(page));
      while (link.find()) {
        Path file = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        String anchor = link.group(2);
        if (!Files.exists(file) || (!anchor.isEmpty() && !anchors(file).contains(anchor))) {
          broken.add(page + ": " + link.group());
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  private static List<Path> pagesIn(Path folder) throws IOException {
    List<Path> pages = new ArrayList<>();
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.toList()) {
        String name = entry.getFileName().toString();
        if (name.endsWith(".md")) {
          pages.add(entry);
        } else if (Files.isDirectory(entry) && !SKIPPED.matcher(name).matches()) {
          pages.addAll(pagesIn(entry));
        }
      }
    }
    return pages;
  }

  private static List<String> anchors(Path page) throws IOException {
    return HEADING.matcher(prose(page)).results().map(it -> anchorOf(it.group(1))).toList();
  }

  /** As GitHub makes it: in lower case, without punctuation, and with a hyphen for each space. */
  private static String anchorOf(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  private static String prose(Path page) throws IOException {
    return FENCED.matcher(Files.readString(page)).replaceAll("");
  }
}
