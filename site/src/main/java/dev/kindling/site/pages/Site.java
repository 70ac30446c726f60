package dev.kindling.site.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.site.analysis.Featured;
import dev.kindling.site.figures.ClassAndQuery;
import dev.kindling.site.figures.Figure;
import dev.kindling.site.figures.Figures;
import dev.kindling.site.figures.Svg;
import dev.kindling.site.results.Results;
import dev.kindling.site.results.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every file of the site, by its path. A file's content is made when it is asked for. */
public final class Site {
  private static final List<String> ASSETS =
      List.of("site.css", "icon.svg", "charts.js", "history.js", "compare.js");

  private final Map<String, Supplier<byte[]>> files = new TreeMap<>();
  private final Results results;
  private final List<Run> featured;

  /** What the layout needs, around a template's own view. Links start with root. */
  record Page(
      String title,
      String root,
      List<Link> navigation,
      List<Results.Problem> problems,
      Object view) {
    boolean hasProblems() {
      return !problems.isEmpty();
    }
  }

  private Site(Results results) {
    this.results = results;
    featured = Featured.of(results.runs());
  }

  public static Site of(Results results) {
    var site = new Site(results);
    ASSETS.forEach(name -> site.files.put("assets/" + name, () -> Resources.asset(name)));
    site.files.put("assets/chart.js", Resources::chartJs);
    if (results.runs().isEmpty()) {
      site.page("index.html", "empty", "No results yet", Map::of);
    } else {
      site.addResults();
    }
    return site;
  }

  /** The file at a path, or null if the site has none. */
  public byte @Nullable [] content(String path) {
    Supplier<byte[]> file = files.get(path);
    return file == null ? null : file.get();
  }

  /** Writes every file below the folder, and removes nothing from it. */
  public void writeTo(Path folder) throws IOException {
    for (Map.Entry<String, Supplier<byte[]>> file : files.entrySet()) {
      write(folder.resolve(file.getKey()), file.getValue().get());
    }
  }

  /** Writes the figures of the front page and the suites' pages, and returns their files. */
  public List<Path> writeFiguresTo(Path folder) throws IOException {
    var written = new ArrayList<Path>();
    for (Map.Entry<String, Supplier<byte[]>> file : files.entrySet()) {
      if (file.getKey().matches("figures/[^/]+")) {
        written.add(folder.resolve(Path.of(file.getKey()).getFileName()));
        write(written.getLast(), file.getValue().get());
      }
    }
    return written;
  }

  private static void write(Path file, byte[] content) throws IOException {
    Files.createDirectories(file.toAbsolutePath().getParent());
    Files.write(file, content);
  }

  private void addResults() {
    FrontPage front = FrontPage.of(featured);
    if (front.figure() != null) {
      svg(front.figure().figure());
    }
    page("index.html", "front", "Benchmarks", () -> front);
    page("compare.html", "compare", "Compare two runs", () -> ComparePage.of(results.runs()));
    for (Run run : featured) {
      var figures = new ArrayList<>(Figures.of(run, run.suite()));
      if (ClassAndQuery.SUITES.contains(run.suite())) {
        ClassAndQuery.of(featured).ifPresent(figures::addFirst);
      }
      runPage("suites/" + run.suite() + ".html", run, figures);
      page(
          "history/" + run.suite() + ".html",
          "history",
          "History of " + run.suite(),
          () -> HistoryPage.of(run.suite(), runsOf(run.suite()), featured));
    }
    for (Run run : results.runs()) {
      runPage("runs/" + run.id() + ".html", run, Figures.of(run, "runs/" + run.id()));
      text("data/" + run.id() + ".js", () -> ComparePage.script(run));
    }
    results.raw().forEach((id, bytes) -> files.put("raw/" + id + ".json", () -> bytes));
  }

  private void runPage(String path, Run run, List<Figure> figures) {
    figures.forEach(this::svg);
    page(path, "run", run.suite(), () -> RunPage.of(run, figures, runsOf(run.suite())));
  }

  private List<Run> runsOf(String suite) {
    return results.runs().stream().filter(run -> run.suite().equals(suite)).toList();
  }

  private void svg(Figure figure) {
    text("figures/" + figure.name() + ".svg", () -> Svg.of(figure));
  }

  private void page(String path, String template, String title, Supplier<Object> view) {
    String root = path.contains("/") ? "../" : "";
    text(
        path,
        () ->
            Resources.render(
                template, new Page(title, root, navigation(path), results.problems(), view.get())));
  }

  private List<Link> navigation(String path) {
    var links = new ArrayList<Link>();
    featured.forEach(
        run -> links.add(Link.from(path, "suites/" + run.suite() + ".html", run.suite())));
    if (!featured.isEmpty()) {
      String history = "history/" + featured.getFirst().suite() + ".html";
      links.add(new Link(history, "History", path.startsWith("history/")));
      links.add(Link.from(path, "compare.html", "Compare"));
    }
    return links;
  }

  private void text(String path, Supplier<String> text) {
    files.put(path, () -> text.get().getBytes(UTF_8));
  }
}
