package dev.kindling.site.pages;

import dev.kindling.site.analysis.Featured;
import dev.kindling.site.figures.ClassAndQuery;
import dev.kindling.site.figures.Comparisons;
import dev.kindling.site.figures.Svg;
import dev.kindling.site.results.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes the parts of the repository's documents that are made from results. */
public final class Documents {
  private static final String START =
      "<!-- Start of the table that ./kindling site --docs writes. -->";
  private static final String END = "<!-- End of the table. -->";

  /** The README lacks the place for its table. */
  public static final class NoMarkers extends Exception {
    private static final long serialVersionUID = 1;

    NoMarkers(Path readme) {
      super("%s needs the lines \"%s\" and \"%s\"".formatted(readme, START, END));
    }
  }

  private Documents() {}

  /** Writes docs/performance.md, its figures and the README's table, and returns their files. */
  public static List<Path> write(List<Run> runs, Path repository) throws IOException, NoMarkers {
    Path readme = repository.resolve("README.md");
    String old = Files.readString(readme);
    int start = old.indexOf(START);
    int end = old.indexOf(END, start);
    if (start < 0 || end < 0) {
      throw new NoMarkers(readme);
    }
    List<Run> quoted = Featured.withLargerScales(runs);
    PerformancePage page = PerformancePage.of(quoted);
    String table = START + "\n" + Resources.markdown("headlines", page);
    var files = new LinkedHashMap<Path, String>();
    files.put(
        readme,
        old.substring(0, start)
            + (old.contains("\r\n") ? table.replace("\n", "\r\n") : table)
            + old.substring(end));
    files.put(repository.resolve("docs/performance.md"), Resources.markdown("performance", page));
    Stream.concat(
            Comparisons.ofTotals(page.board().workloads(), "workloads").stream(),
            ClassAndQuery.of(quoted).stream())
        .forEach(
            it -> files.put(repository.resolve("docs/figures/" + it.name() + ".svg"), Svg.of(it)));
    Files.createDirectories(repository.resolve("docs/figures"));
    for (Map.Entry<Path, String> file : files.entrySet()) {
      Files.writeString(file.getKey(), file.getValue());
    }
    return List.copyOf(files.keySet());
  }
}
