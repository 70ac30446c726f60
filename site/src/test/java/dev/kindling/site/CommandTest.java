package dev.kindling.site;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandTest {
  private record Outcome(int status, String out, String err) {}

  @TempDir Path results;
  @TempDir Path out;

  @Test
  void outWritesTheSiteAndNamesWhatItLeftOut() throws IOException {
    MadeUp.copy("codegen", results);
    Files.writeString(results.resolve("bad.json"), "[]");
    Outcome outcome = site("--results", results, "--out", out.resolve("new folder"));
    assertThat(outcome.status()).isZero();
    assertThat(outcome.err())
        .isEqualToIgnoringNewLines("kindling site: left out bad.json: it holds no JSON object");
    assertThat(out.resolve("new folder/suites/codegen.html")).content().contains("make a class");
  }

  @Test
  void figuresWritesOnlyTheFeaturedFigures() throws IOException {
    MadeUp.copy("throughput-1", results);
    MadeUp.copy("throughput-2", results);
    assertThat(site("--results", results, "--figures", out).out().lines()).hasSize(3);
    assertThat(out.toFile().list())
        .containsExactlyInAnyOrder(
            "overview.svg", "throughput-ratios.svg", "throughput-time-a-row.svg");
    assertThat(out.resolve("overview.svg"))
        .content()
        .contains("Cached tables, 5 cases: 0.5× to 10×, slower in 1");
  }

  @Test
  void theSummaryFlagsRegressionsBeyondNoise() throws IOException {
    for (String id : List.of("throughput-2", "markup")) {
      MadeUp.copy(id, out);
    }
    MadeUp.copy("throughput-1", results);
    assertThat(site("--results", results, "--summary", out).out())
        .contains(
            "**2 regressions** and 1 improvement beyond noise, in 5 measurements",
            "| **regression** | ladder, entries 16, rows 50,000 (kindling) | 20 ns/row (20×) | 40 ns/row (10×) |",
            "There is no earlier run",
            "\\<b id=\"markup\"\\>'a' \\& {{b}} \\| \\*c\\*")
        .doesNotContain("entries 1,");
  }

  @Test
  void aMistakeGetsOneLine() throws IOException {
    Path file = Files.writeString(out.resolve("file"), "");
    assertRefused("is not a folder", "--results", out.resolve("missing"));
    assertRefused("is not a folder", "--results", results, "--out", file);
    assertRefused("cannot use", "--results", results, "--out", file.resolve("below"));
    assertRefused("has no results to draw", "--results", results, "--figures", out);
    assertRefused("has no results to draw", "--results", results, "--docs", out);
    assertRefused("README.md", "--results", MadeUp.FOLDER, "--docs", out);
    assertRefused("give only one of", "--port", 0, "--out", out);
    assertRefused("from 0 to 65535", "--results", results, "--port", 70000);
    assertRefused("'eighty' is not an int", "--port", "eighty");
    try (var taken = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      assertRefused("is in use", "--results", results, "--port", taken.getLocalPort());
    }
  }

  @Test
  void theServerFollowsTheFolderAndServesNothingElse() throws Exception {
    Files.writeString(results.resolve("notes.txt"), "not for the site");
    try (var server = new Server(results, 0, "");
        var client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
      assertThat(get(client, server, "").body()).contains("No results yet");
      MadeUp.copy("codegen", results);
      assertThat(get(client, server, "raw/codegen.json").body()).isEqualTo(MadeUp.text("codegen"));
      assertThat(
              get(client, server, "figures/codegen-time.svg").headers().firstValue("Content-Type"))
          .hasValueSatisfying(type -> assertThat(type).startsWith("image/svg+xml"));
      assertThat(get(client, server, "no/such/page").body()).contains("href=\"/index.html\"");
      for (String path :
          List.of(
              "raw/notes.txt",
              "raw/../notes.txt",
              "raw/%2e%2e/notes.txt",
              "../pom.xml",
              "schema.json",
              "assets/")) {
        assertThat(get(client, server, path).statusCode()).as(path).isIn(400, 404);
      }
    }
  }

  @Test
  void theRepositoryComesFromTheWorkflowOrFromGitAndHasNoCredentials() throws Exception {
    assertThat(Repository.find(Map.of(), out)).isEmpty();
    assertThat(
            Repository.find(
                Map.of("GITHUB_SERVER_URL", "https://example.org", "GITHUB_REPOSITORY", "a/b"),
                out))
        .contains("https://example.org/a/b");
    for (String command : List.of("init --quiet", "remote add origin git@example.org:c/d.git")) {
      var git = new ProcessBuilder(("git " + command).split(" ", -1)).directory(out.toFile());
      assertThat(git.start().waitFor()).isZero();
    }
    assertThat(Repository.find(Map.of(), out)).contains("https://example.org/c/d");
    for (String remote :
        List.of(
            "https://me:se@cret@example.org/a/b.git",
            "ssh://git@example.org:2222/a/b.git/",
            "https://example.org/a/b")) {
      assertThat(Repository.address(remote)).as(remote).contains("https://example.org/a/b");
    }
    for (String remote :
        List.of("/srv/a.git", "../a", "file:///srv/a", "https://example.org/a;b")) {
      assertThat(Repository.address(remote)).as(remote).isEmpty();
    }
  }

  private static HttpResponse<String> get(HttpClient client, Server server, String path)
      throws Exception {
    return client.send(
        HttpRequest.newBuilder(URI.create(server.address() + path)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static void assertRefused(String cause, Object... arguments) {
    Outcome outcome = site(arguments);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).startsWith("kindling site: ").contains(cause).hasLineCount(1);
  }

  private static Outcome site(Object... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        Main.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
    return new Outcome(status, out.toString(), err.toString());
  }
}
