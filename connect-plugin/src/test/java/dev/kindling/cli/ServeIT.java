package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ServeIT {
  @TempDir Path scratch;

  @Test
  void servesOnLoopbackWithThePluginUntilItIsSignalled() throws Exception {
    try (Launch server =
            Launch.of(
                scratch,
                "serve",
                "--port",
                "0",
                "--memory",
                "1g",
                "--conf",
                "spark.ui.port=0",
                "--conf",
                "spark.master=local[1]");
        HttpClient http = HttpClient.newHttpClient()) {
      MatchResult ready = server.awaitOutput("Ready at sc://127.0.0.1:\\d+ \\(Spark UI: (\\S+)\\)");
      assertThat(applicationEnvironment(http, ready.group(1)))
          .contains("dev.kindling.KindlingExtensions", "local[1]")
          .contains(scratch.resolve("cache/kindling/shapes").toString());
      // The launcher's own process has become the JVM.
      assertThat(server.process().info().command().orElseThrow()).endsWith("java");

      server.process().destroy();
      assertThat(server.exitCode()).isEqualTo(143);
      assertThat(server.errors())
          .doesNotContain("WARN", "ERROR")
          .containsPattern("Kindling \\d+\\.\\d+\\.\\d+\\S* is installed");
      assertThat(scratch.resolve("work")).isEmptyDirectory();
    }
  }

  private static String applicationEnvironment(HttpClient http, String ui) throws Exception {
    String applications = ui + "/api/v1/applications/";
    String id = new ObjectMapper().readTree(get(http, applications)).get(0).get("id").asText();
    return get(http, applications + id + "/environment");
  }

  private static String get(HttpClient http, String url) throws Exception {
    return http.send(HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.ofString())
        .body();
  }

  @Test
  void refusesABusyPort() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Launch server = Launch.of(scratch, "serve", "--port=" + taken.getLocalPort())) {
      assertThat(server.refusal()).contains("port " + taken.getLocalPort(), "in use");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --prot 1                               | --prot
          --conf spark.ui.enabled                | KEY=VALUE
          --conf kindling.mode=off               | kindling.mode
          --conf spark.connect.grpc.binding.port=70000 | 1024 to 65535
          --conf spark.kindling.mode=fast        | auto, off, require
          --conf spark.sql.shuffle.partitions=x  | spark.sql.shuffle.partitions
          --conf spark.master=nowhere            | nowhere
          --memory lots                          | lots
          --memory=64m                           | too little
          --memory 999999999g                    | more than
          --conf spark.driver.memory=6           | such as 6g
          """)
  void refusesBadOptionsInOneLine(String options, String cause) throws Exception {
    try (Launch server =
        Launch.of(
            scratch, ("serve --port 0 --conf spark.ui.enabled=false " + options).split(" ", -1))) {
      assertThat(server.refusal()).contains(cause);
    }
  }

  @Test
  void aChildServerThatCannotStartSaysWhy() {
    assertThatIOException()
        .isThrownBy(() -> ServerProcess.stock().conf("misspelt", "1").start())
        .withMessageContaining("misspelt");
  }
}
