package dev.kindling.site.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.site.analysis.Change;
import dev.kindling.site.analysis.Featured;
import dev.kindling.site.figures.ClassAndQuery;
import dev.kindling.site.figures.Comparisons;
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
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every file of the site, by its path. A file's content is made when it is asked for. */
public final class Site {
  private static final List<String> ASSETS =
      List.of("site.css", "icon.svg", "charts.js", "history.js", "compare.js");

  private final Map<String, Supplier<byte[]>> files = new TreeMap<>();
  private final Results results;
  private final String repository;
  private final List<Run> featured;

  /**
   * What the layout needs, around a template's own view.
   *
   * @param root what every link within the site starts with
   * @param repository its web address, or empty if that is unknown
   */
  record Page(
      String title,
      String root,
      String repository,
      List<Link> suites,
      List<Link> navigation,
      List<Results.Problem> problems,
      Object view) {
    boolean hasSuites() {
      return !suites.isEmpty();
    }

    boolean hasProblems() {
      return !problems.isEmpty();
    }
  }

  private Site(Results results, String repository) {
    this.repository = repository;
    this.results = results;
    featured = Featured.of(results.runs());
  }

  /** The site with no link to the repository. */
  public static Site of(Results results) {
    return of(results, "");
  }

  /** Takes the repository's web address, or an empty string. */
  public static Site of(Results results, String repository) {
    var site = new Site(results, repository);
    ASSETS.forEach(name -> site.files.put("assets/" + name, () -> Resources.asset(name)));
    site.files.put("assets/chart.js", Resources::chartJs);
    if (results.runs().isEmpty()) {
      site.page("index.html", "empty", "No results yet", null, Map::of);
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

  /** The page for a path that the site lacks, when the site is at the root of its server. */
  public byte[] notFound() {
    return Resources.render("not-found", page("", "/", "No such page", null, Map.of()))
        .getBytes(UTF_8);
  }

  /** Writes every file below the folder, and removes nothing from it. */
  public void writeTo(Path folder) throws IOException {
    write(folder.resolve("404.html"), Resources.asset("404.html"));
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
    FrontPage front = FrontPage.of(Featured.withLargerScales(results.runs()), featured);
    if (front.figure() != null) {
      svg(front.figure().figure());
    }
    page("index.html", "front", "Benchmarks against stock Spark and Comet", null, () -> front);
    page("compare.html", "compare", "Compare two runs", null, () -> ComparePage.of(results.runs()));
    for (Run run : featured) {
      var figures = new ArrayList<>(Figures.of(run, run.suite()));
      if (ClassAndQuery.SUITES.contains(run.suite())) {
        ClassAndQuery.of(featured).ifPresent(figures::addLast);
      }
      runPage("suites/" + run.suite() + ".html", run, run.suite(), figures);
      page(
          "history/" + run.suite() + ".html",
          "history",
          "History of " + run.suite(),
          run,
          () -> HistoryPage.of(run.suite(), runsOf(run.suite()), featured));
    }
    for (Run run : results.runs()) {
      String name = "runs/" + run.id();
      runPage(name + ".html", run, name, Figures.of(run, name));
      text("data/" + run.id() + ".js", () -> ComparePage.script(run));
    }
    results.raw().forEach((id, bytes) -> files.put("raw/" + id + ".json", () -> bytes));
  }

  private void runPage(String path, Run run, String name, List<Figure> figures) {
    Scoreboard board = Scoreboard.of(List.of(run));
    Optional<Figure> cases =
        Comparisons.ofCases(board.workloads(), name + "-cases").filter(_ -> board.hasLines());
    cases.ifPresent(this::svg);
    figures.forEach(this::svg);
    page(
        path,
        "run",
        run.suite(),
        run,
        () -> RunPage.of(run, board, cases.orElse(null), figures, runsOf(run.suite())));
  }

  private List<Run> runsOf(String suite) {
    return results.runs().stream().filter(run -> run.suite().equals(suite)).toList();
  }

  private void svg(Figure figure) {
    text("figures/" + figure.name() + ".svg", () -> Svg.of(figure));
  }

  private void page(
      String path, String template, String title, @Nullable Run run, Supplier<Object> view) {
    String root = path.contains("/") ? "../" : "";
    text(path, () -> Resources.render(template, page(path, root, title, run, view.get())));
  }

  /** The links to History and Compare stay with the page's run, if it has one. */
  private Page page(String path, String root, String title, @Nullable Run run, Object view) {
    List<Link> suites =
        featured.stream()
            .map(it -> Link.from(path, "suites/" + it.suite() + ".html", it.suite()))
            .toList();
    var links = new ArrayList<Link>();
    if (!featured.isEmpty()) {
      String suite = (run == null ? featured.getFirst() : run).suite();
      links.add(Link.from(path, "history/" + suite + ".html", "History"));
      String pair =
          run == null
              ? ""
              : Change.predecessor(run, results.runs())
                  .map(before -> "?before=" + before.id() + "&after=" + run.id())
                  .orElse("");
      links.add(Link.from(path, "compare.html" + pair, "Compare"));
    }
    return new Page(title, root, repository, suites, links, results.problems(), view);
  }

  private void text(String path, Supplier<String> text) {
    files.put(path, () -> text.get().getBytes(UTF_8));
  }
}
