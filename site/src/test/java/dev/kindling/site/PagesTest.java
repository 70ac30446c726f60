package dev.kindling.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.site.analysis.Featured;
import dev.kindling.site.pages.Site;
import dev.kindling.site.results.Results;
import dev.kindling.site.results.Run;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import javax.xml.parsers.DocumentBuilderFactory;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The site's files, as a reader without scripts gets them. */
class PagesTest {
  private static final Site SITE = Site.of(MadeUp.RESULTS);

  @TempDir Path folder;

  @Test
  void theFrontPageTellsGainsAndLosses() {
    Document front = page(SITE, "index.html");
    assertThat(front.select("#findings").text())
        .isEqualTo(
            "Kindling is slower than stock Spark in 1 of 6 cases: 1 beyond noise. Its worst is 0.5× (Cached tables: rows out).");
    // A missed target is no loss to another engine.
    assertThat(front.select("#shortfalls tbody tr").eachText())
        .containsExactly("Cached tables stock Spark, in 1 of 5 rows out at 0.5×");
    assertThat(front.select("#misses tbody tr").eachText())
        .hasSize(2)
        .contains("Cached tables: ladder, entries 16 10× stock Spark at least 15×");
  }

  @Test
  void theFrontPageAndASuitesPageLeadWithWholeWorkloadsAndDrawEveryCase() throws Exception {
    Site site = Site.of(MadeUp.WORKLOADS);
    assertThat(page(site, "index.html").select("#workloads tbody tr").eachText())
        .containsExactly(
            "TPC-H, sum of 3 4.28× 1.12× 2 of 3 700 ms 3 s 790 ms",
            "Dashboard's panels, geometric mean of 2 5× 2.5× 0 of 2 20 ms 100 ms 50 ms",
            "Dashboards: many clients: time a panel 1.6× 0.8× 1 of 1 50 ms 80 ms 40 ms",
            "TPC-H, sum of 2, 2 partitions 6.66× 300 ms 2 s");
    Document suite = page(site, "suites/tpch.html");
    assertThat(suite.select("#workloads tbody tr")).hasSize(2);
    assertThat(suite.selectFirst("figure img").attr("src")).endsWith("tpch-cases.svg");
    assertThat(svgText(site, "figures/tpch-cases.svg", "desc"))
        .contains("Against Comet. TPC-H, 3 cases: 0.5× to 3×, slower in 2.");
    assertThat(page(site, "history/tpch.html").selectFirst("[name=comparison] option").text())
        .isEqualTo("the 22, summed: kindling against stock");
    assertThat(crawl(site)).contains("figures/runs/dashboards-cases.svg");
  }

  @Test
  void theRepositoryIsLinkedOnlyIfItIsKnown() {
    Site known = Site.of(MadeUp.RESULTS, "https://example.org/a/b");
    assertThat(page(known, "index.html").select("#install").text())
        .startsWith("git clone https://example.org/a/b kindling");
    assertThat(page(known, "suites/codegen.html").select("header a").eachAttr("href"))
        .contains("https://example.org/a/b");
    assertThat(page(known, "suites/codegen.html").select("#steps").text().lines())
        .containsExactly(
            "git clone https://example.org/a/b kindling",
            "cd kindling",
            "git checkout " + "4".repeat(40),
            "mvn install -DskipTests",
            "echo made up");
    assertThat(page(SITE, "index.html").select("#install").text()).startsWith("./kindling demo");
  }

  @Test
  void theHeaderStaysWithThePagesSuite() {
    assertThat(page(SITE, "suites/codegen.html").select("header a").eachAttr("href"))
        .contains("../history/codegen.html");
    assertThat(page(SITE, "runs/throughput-2.html").select("header a").eachAttr("href"))
        .contains("../compare.html?before=throughput-1&after=throughput-2");
  }

  @Test
  void aSuitesPageHasAllThatRepeatsItsRun() throws IOException {
    Document suite = page(SITE, "suites/throughput.html");
    assertThat(
            suite.select("#measurements tbody").get(1).select("tr").last().select("td").eachText())
        .containsExactly(
            "40 ns/row",
            "10×",
            "faster than stock",
            "missed: at least 15×",
            "39.6 to 40.4 ns/row",
            "3",
            "fused");
    assertThat(suite.text())
        .contains(
            "What do made-up numbers look like?",
            "Nothing was measured",
            "Made-up CPU A",
            "echo made up");
    assertThat(suite.select("#raw[download]").attr("href")).isEqualTo("../raw/throughput-2.json");
    assertThat(SITE.content("raw/throughput-2.json"))
        .asString(UTF_8)
        .isEqualTo(MadeUp.text("throughput-2"));
  }

  @Test
  void aClassAndAQueryShareOneScale() throws Exception {
    assertThat(svgText(SITE, "figures/class-and-query.svg", "desc"))
        .isEqualTo(
            "make a class, entries 16. janino: 10 ms; kindling: 1 ms. first run. stock: 100 ms; kindling: 100 ms.");
    assertThat(page(SITE, "suites/codegen.html").select("figcaption").last().text())
        .contains("2 separate runs: codegen at 4444444, cold-start at 5555555");
  }

  @Test
  void aFigureSaysLossesInWords() throws Exception {
    assertThat(svgText(SITE, "figures/throughput-ratios.svg", "svg"))
        .contains("0.5×, slower", "2×, few samples");
    assertThat(page(SITE, "suites/throughput.html").select("figcaption").text())
        .contains("With rows 50,000 in: ladder.");
  }

  @Test
  void historyKeepsMachinesApart() {
    Element ladder16 = page(SITE, "history/throughput.html").select("section").get(1);
    assertThat(ladder16.select("figure"))
        .extracting(
            line -> line.select("h3").text().substring(0, 13) + line.select("td:eq(1)").eachText())
        .containsExactly("Made-up CPU B[8×]", "Made-up CPU A[10×, 20×]");
  }

  @Test
  void everyLinkLeadsToAFileOfTheSiteAndTextStaysText() throws Exception {
    assertThat(crawl(SITE))
        .contains(
            "runs/throughput-1.html",
            "history/markup.html",
            "figures/runs/markup-time.svg",
            "assets/chart.js");
    assertThat(page(SITE, "suites/markup.html").select("#question").text())
        .isEqualTo(MadeUp.MARKUP);
    assertThat(svgText(SITE, "figures/markup-ratios.svg", "desc")).contains(MadeUp.MARKUP);
  }

  @Test
  void anySamplesAndAnyCharactersCanBeDrawn() throws Exception {
    var random = new Random(1);
    double[] awkward = {0, 0, 1e-30, 0.001, 1, 1, 7, 1e30};
    for (int round = 0; round < 6; round++) {
      MadeUp.copy(
          "throughput-1",
          folder,
          run -> {
            run.withObject("/machine").put("cpu", "\0\uFFFF\n" + "long".repeat(100));
            for (JsonNode measurement : run.get("measurements")) {
              var samples = ((ObjectNode) measurement).putArray("samples");
              random
                  .ints(1 + random.nextInt(4), 0, awkward.length)
                  .forEach(i -> samples.add(awkward[i]));
            }
          });
      Results results = MadeUp.read(folder);
      assertThat(results.problems()).isEmpty();
      Site site = Site.of(results);
      Set<String> paths = crawl(site);
      assertThat(paths).contains("figures/throughput-time-a-row.svg");
      for (String path : paths) {
        if (!path.startsWith("assets/")) {
          assertThat(site.content(path))
              .asString(UTF_8)
              .as(path)
              .doesNotContain("NaN", "Infinity", "∞");
        }
      }
    }
  }

  @Test
  void aBadFileIsNamedAndTheOthersStillShow() throws IOException {
    MadeUp.copy("codegen", folder);
    MadeUp.copy("cold-start", folder, run -> run.put("format", 2));
    Document front = page(Site.of(MadeUp.read(folder)), "index.html");
    assertThat(front.select("#problems li").text()).startsWith("cold-start.json: it has format 2");
    assertThat(front.select(".cards h3").eachText()).containsExactly("Making a class");
  }

  @Test
  void noResultsGivesAPageThatSaysHowToMakeSome() throws Exception {
    Site site = Site.of(MadeUp.read(folder));
    assertThat(page(site, "index.html").select("pre").text())
        .contains("mvn -pl bench-runner exec:java");
    assertThat(crawl(site)).contains("assets/site.css");
  }

  @Test
  void theRepositorysResultsAllMeetTheSchemaAndShow() throws IOException {
    Results results = MadeUp.read(Path.of("../results"));
    assertThat(results.problems()).isEmpty();
    Site site = Site.of(results);
    assertThat(site.writeFiguresTo(folder)).allMatch(Files::isRegularFile);
    for (Run run : Featured.of(results.runs())) {
      assertThat(
              page(site, "suites/" + run.suite() + ".html").select("#measurements th[scope=row]"))
          .hasSameSizeAs(run.measurements());
    }
  }

  /** Follows every link from the front page, checks what it finds, and returns the paths. */
  private static Set<String> crawl(Site site) throws Exception {
    var seen = new HashSet<>(List.of("index.html"));
    var waiting = new ArrayDeque<>(seen);
    while (!waiting.isEmpty()) {
      String path = waiting.remove();
      assertThat(site.content(path)).as(path).isNotEmpty();
      if (path.startsWith("figures/")) {
        assertThat(svgText(site, path, "title")).isNotBlank();
      } else if (path.endsWith(".html")) {
        Document page = page(site, path);
        assertThat(page.select("#markup")).as(path).isEmpty();
        for (Element link : page.select("[href], [src]")) {
          String address = link.attr("href") + link.attr("src");
          assertThat(address).doesNotStartWith("/").doesNotContain("://");
          if (address.startsWith("#")) {
            assertThat(page.select(address)).as(address).hasSize(1);
          } else if (seen.add(URI.create(path).resolve(address).getPath())) {
            waiting.add(URI.create(path).resolve(address).getPath());
          }
        }
      }
    }
    return seen;
  }

  private static Document page(Site site, String path) {
    // Unlike a browser, jsoup takes U+FFFF for the end of its input.
    return Jsoup.parse(new String(site.content(path), UTF_8).replace('\uFFFF', ' '));
  }

  /** Through a strict XML parser, as a browser would read it. */
  private static String svgText(Site site, String path, String tag) throws Exception {
    return DocumentBuilderFactory.newDefaultInstance()
        .newDocumentBuilder()
        .parse(new ByteArrayInputStream(site.content(path)))
        .getElementsByTagName(tag)
        .item(0)
        .getTextContent();
  }
}
