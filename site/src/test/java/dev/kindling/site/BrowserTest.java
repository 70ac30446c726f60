package dev.kindling.site;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import dev.kindling.site.pages.Site;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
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
    server = new Server(MadeUp.FOLDER, 0);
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
        awaitText("#tally", "3 worse, 1 better, 4 within noise, 2 not judged");
        assertThat(browser.getCurrentUrl()).endsWith("/some/base/compare.html");
      }
    } finally {
      browser.get("about:blank");
      files.stop(0);
    }
  }

  @Test
  void aComparisonTellsAChangeFromNoiseAsTheSummaryDoes() {
    open(COMPARISON);
    assertThat(texts("#changes td:nth-child(2)"))
        .startsWith("within noise", "worse", "better", "worse", "few samples");
  }

  @Test
  void aComparisonsSelectionIsInTheUrl() {
    open(COMPARISON);
    find("[name=after] [value=throughput-other-cpu]").click();
    awaitText("#status", "different hardware");
    assertThat(browser.getCurrentUrl()).endsWith("?before=throughput-1&after=throughput-other-cpu");
    assertThat(texts("#changes td:nth-child(2)")).endsWith("other hardware");
    browser.navigate().back();
    awaitText("#tally", "3 worse, 1 better");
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
    // Past the links to the four suites, to the list of benchmarks.
    new Actions(browser)
        .sendKeys(Keys.ENTER, Keys.TAB.toString().repeat(5), Keys.ARROW_DOWN)
        .perform();
    awaitText("section:not([hidden]) h2", "entries 16");
    browser.navigate().refresh();
    assertThat(
            script(
                "[...document.querySelectorAll('section:not([hidden]) canvas')]"
                    + ".map(c => Chart.getChart(c).data.datasets[0].data).join(' ')"))
        .isEqualTo("8 20,10");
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
