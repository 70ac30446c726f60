package dev.kindling.site;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import dev.kindling.site.pages.Site;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.support.ui.WebDriverWait;

/** The pages in headless Chromium. No test may leave an error in its console. */
class BrowserTest {
  private static final String COMPARISON = "compare.html?before=throughput-1&after=throughput-2";

  private static ChromeDriver browser;
  private static Server server;

  @BeforeAll
  static void start() {
    browser = Chromium.start();
    server = new Server(MadeUp.FOLDER, 0, "");
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.quit();
    }
    if (server != null) {
      server.close();
    }
  }

  @BeforeEach
  void beADesktop() {
    width(1100);
    scheme("light");
  }

  @AfterEach
  void theConsoleIsClean() {
    assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
  }

  @Test
  void chartsShowTheRunsNumbers() {
    open("suites/throughput.html");
    assertThat(
            script(
                "Chart.getChart(document.querySelector('canvas')).data.datasets.map(d => d.data.map(p => p.x)).join(' ')"))
        .isEqualTo("10,10,10,0.5,2 5,15");
    assertThat(find("canvas").getAccessibleName()).contains("rows out: 0.5×, slower");
  }

  @Test
  void thePointerNeedOnlyBeInARow() {
    open("suites/throughput.html");
    String chart = "Chart.getChart(document.querySelector('canvas'))";
    script("document.querySelector('canvas').scrollIntoView({block: 'center'})");
    // Right of 1×, in the row of a bar that goes left.
    Object y =
        script("Math.round(%1$s.getDatasetMeta(0).data[3].y - %1$s.height / 2)".formatted(chart));
    new Actions(browser).moveToElement(find("canvas"), 150, ((Long) y).intValue()).perform();
    await().until(_ -> "rows out".equals(script(chart + ".tooltip.body?.[0].lines[0]")));
  }

  @Test
  void aTableScrolledOnAPhoneKeepsItsRowsNames() {
    width(320);
    open("suites/throughput.html");
    assertThat(script("document.querySelector('#measurements').parentNode.scrollLeft = 200"))
        .isEqualTo(200L);
    for (String name : List.of("th[scope=row]", "th[scope=rowgroup] span")) {
      assertThat(find("#measurements " + name).getRect().getX()).as(name).isBetween(0, 40);
    }
  }

  @Test
  void aLongChartIsDrawnWhenOpenedAndKeepsItsScaleInView(@TempDir Path out) throws IOException {
    MadeUp.copy(
        "codegen",
        out,
        run -> {
          var measurements = run.putArray("measurements");
          for (int i = 0; i < 60; i++) {
            var one =
                measurements
                    .addObject()
                    .put("benchmark", "b" + i)
                    .put("variant", "kindling")
                    .put("unit", "ms");
            one.putObject("parameters");
            one.putArray("samples").add(i + 1);
          }
        });
    Site.of(MadeUp.read(out)).writeTo(out.resolve("site"));
    browser.get(out.resolve("site/suites/codegen.html").toUri().toString());
    assertThat(script("Object.keys(Chart.instances).length")).isEqualTo(0L);
    find("main summary").click();
    await().until(_ -> find(".scale").isDisplayed());
    script("scrollTo(0, 1500)");
    assertThat(script("document.querySelector('.scale').getBoundingClientRect().top"))
        .isEqualTo(0L);
  }

  @Test
  void everyKindOfPageFitsAPhoneAndKeepsTextAsText() {
    width(320);
    for (String page :
        List.of(
            "index.html",
            "suites/markup.html",
            "history/markup.html",
            "compare.html?before=markup&after=markup")) {
      open(page);
      assertThat(script("document.documentElement.scrollWidth")).as(page).isEqualTo(320L);
      assertThat(browser.findElements(By.id("markup"))).as(page).isEmpty();
      assertThat(find("main").getText()).as(page).contains(MadeUp.MARKUP);
    }
  }

  @Test
  void theStaticSiteWorksUnderAnyBasePathAndFromDisk(@TempDir Path out) throws IOException {
    Site.of(MadeUp.RESULTS).writeTo(out.resolve("some/base"));
    HttpServer files =
        SimpleFileServer.createFileServer(
            new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0),
            out,
            SimpleFileServer.OutputLevel.NONE);
    files.start();
    try {
      String served = "http://127.0.0.1:" + files.getAddress().getPort() + "/";
      for (String root : List.of(served, out.toUri().toString())) {
        browser.get(root + "some/base/suites/codegen.html");
        browser.findElement(By.linkText("Compare")).click();
        awaitText("#tally", "Kindling: 2 worse, 1 better, 1 within noise, 1 not judged");
        assertThat(browser.getCurrentUrl()).endsWith("/some/base/compare.html");
      }
      // As a static host does for any unknown path.
      Files.copy(out.resolve("some/base/404.html"), out.resolve("some/base/runs/gone.html"));
      browser.get(served + "some/base/runs/gone.html");
      await()
          .until(_ -> (served + "some/base/index.html").equals(find("a").getDomProperty("href")));
      assertThat(browser.manage().logs().get("browser").getAll())
          .allMatch(entry -> entry.getMessage().contains("404"));
    } finally {
      browser.get("about:blank");
      files.stop(0);
    }
  }

  @Test
  void aComparisonTellsAChangeFromNoiseAsTheSummaryDoes() {
    open(COMPARISON);
    assertThat(texts("#changes td:nth-child(2)"))
        .containsExactly("within noise", "worse", "better", "worse", "few samples");
    assertThat(find("#drift").getText()).contains("1 worse, 0 better, 3 within noise");
  }

  @Test
  void aComparisonBackInTimeSaysSoAndCanBeSwapped() {
    open("compare.html?before=throughput-2&after=throughput-1");
    awaitText("#status", "is the newer run");
    find("#swap").click();
    awaitText("#tally", "2 worse, 1 better");
    assertThat(browser.getCurrentUrl()).endsWith(COMPARISON);
    assertThat(find("#status").getText()).isEmpty();
  }

  @Test
  void aVerdictAgainstARowsOwnTimeIsExplained(@TempDir Path out) throws IOException {
    MadeUp.copy("throughput-1", out);
    MadeUp.copy(
        "throughput-2",
        out,
        run -> {
          run.withObject("/measurements/0").putArray("samples").add(20).add(20).add(20);
          run.withObject("/measurements/1").putArray("samples").add(8).add(8).add(8);
        });
    Site.of(MadeUp.read(out)).writeTo(out.resolve("site"));
    browser.get(out.resolve("site/compare.html").toUri().toString());
    await().until(_ -> texts("#changes small").equals(List.of("It fell, but stock fell more.")));
  }

  @Test
  void aComparisonsSelectionIsInTheUrl() {
    open(COMPARISON);
    find("[name=after] [value=throughput-other-cpu]").click();
    awaitText("#status", "different hardware");
    assertThat(browser.getCurrentUrl()).endsWith("?before=throughput-1&after=throughput-other-cpu");
    assertThat(texts("#others td:nth-child(2)")).endsWith("other hardware");
    browser.navigate().back();
    awaitText("#tally", "2 worse, 1 better");
    assertThat(find("[name=after]").getDomProperty("value")).isEqualTo("throughput-2");
  }

  @Test
  void aComparisonThatCannotBeMadeSaysWhy() {
    browser.get(server.address() + "compare.html?before=%3Cb%3Egone&after=codegen");
    awaitText("#status", "There is no run \"<b>gone\"");
    find("[name=before] [value=cold-start]").click();
    awaitText("#status", "no measurement in common");
  }

  @Test
  void historyIsChosenByKeyboardAndKeptInTheUrl() {
    open("history/throughput.html");
    new Actions(browser).sendKeys(Keys.TAB).perform();
    assertThat(browser.switchTo().activeElement().getText()).isEqualTo("Skip to the content");
    // Past the links to the four suites and the list of benchmarks, to the list of cases.
    new Actions(browser)
        .sendKeys(Keys.ENTER, Keys.TAB.toString().repeat(6), Keys.ARROW_DOWN)
        .perform();
    awaitText("section:not([hidden]) h2", "entries 16");
    browser.navigate().refresh();
    assertThat(
            script(
                "[...document.querySelectorAll('section:not([hidden]) canvas')]"
                    + ".map(c => Chart.getChart(c).data.datasets[0].data).join(' ')"))
        .isEqualTo("8 20,10");
    find("[name=comparison] option:nth-child(2)").click();
    awaitText("section:not([hidden]) h2", "chains");
    browser.navigate().back();
    awaitText("section:not([hidden]) h2", "entries 16");
    assertThat(texts("[name=benchmark] option")).hasSize(2);
  }

  @Test
  void chartsFollowTheColourScheme() {
    String bar =
        "Chart.getChart(document.querySelector('canvas')).data.datasets[0].backgroundColor[0]";
    open("index.html");
    Object light = script(bar);
    scheme("dark");
    await().until(_ -> !script(bar).equals(light));
    assertThat(find("body").getCssValue("background-color")).isEqualTo("rgba(20, 23, 28, 1)");
  }

  @Test
  void withoutScriptsTheFiguresAreSvgInTheReadersScheme() throws IOException {
    scheme("dark");
    browser.executeCdpCommand("Emulation.setScriptExecutionDisabled", Map.of("value", true));
    try {
      browser.get(server.address() + "index.html");
      assertThat(browser.findElements(By.tagName("canvas"))).isEmpty();
      assertThat(find("figure img").getDomProperty("naturalWidth")).isEqualTo("830");
      byte[] picture = find("figure img").getScreenshotAs(OutputType.BYTES);
      assertThat(ImageIO.read(new ByteArrayInputStream(picture)).getRGB(4, 4))
          .isEqualTo(0xff14171c);
    } finally {
      browser.executeCdpCommand("Emulation.setScriptExecutionDisabled", Map.of("value", false));
    }
  }

  /** Opens a page and waits for its first chart. */
  private static void open(String path) {
    browser.get(server.address() + path);
    await().until(_ -> find("canvas").isDisplayed());
  }

  private static void awaitText(String selector, String text) {
    await()
        .withMessage(() -> find(selector).getText())
        .until(_ -> find(selector).getText().contains(text));
  }

  private static WebDriverWait await() {
    return new WebDriverWait(browser, Duration.ofSeconds(30), Duration.ofMillis(50));
  }

  private static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static List<String> texts(String selector) {
    return browser.findElements(By.cssSelector(selector)).stream()
        .map(WebElement::getText)
        .toList();
  }

  private static Object script(String expression) {
    return browser.executeScript("return " + expression);
  }

  private static void width(int pixels) {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", pixels, "height", 800, "deviceScaleFactor", 1, "mobile", pixels < 500));
  }

  private static void scheme(String scheme) {
    browser.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }
}
