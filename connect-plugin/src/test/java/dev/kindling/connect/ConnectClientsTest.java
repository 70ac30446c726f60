package dev.kindling.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.kindling.cli.Installation;
import dev.kindling.cli.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real clients, one after the other, against one real server that wants a token. */
class ConnectClientsTest {
  private static final String TOKEN = "test-token";
  private static final Duration CLIENT_LIMIT = Duration.ofMinutes(15);
  private static final List<String> QUICK_JVM =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx2g");

  private static ServerProcess server;

  @BeforeAll
  static void startServer(@TempDir Path warehouse) throws Exception {
    server =
        ServerProcess.kindling()
            .jvmFlags(QUICK_JVM.toArray(String[]::new))
            .conf("spark.master", "local[2]")
            .conf("spark.sql.shuffle.partitions", "2")
            .conf("spark.sql.warehouse.dir", warehouse.toString())
            .conf("spark.connect.authenticate.token", TOKEN)
            // Without C2 the default is off.
            .conf("spark.kindling.mode", "auto")
            // So that what runs on kernels depends on the mode, and not on cost or warmth.
            .conf("spark.kindling.tier", "fused")
            .start();
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @Test
  void theScalaClientPassesItsChecks(@TempDir Path scratch) throws Exception {
    Installation build = Installation.current();
    Path assertJ =
        Path.of(Assertions.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    var withAssertJ =
        new Installation(build.folder(), build.plugin() + File.pathSeparator + assertJ);
    List<String> args = List.of(url(), scratch.toString());
    run(withAssertJ.clientJvm(QUICK_JVM, ScalaClientChecks.class, args), scratch);
  }

  @Test
  void pySparkPassesItsChecks(@TempDir Path scratch) throws Exception {
    String python = System.getenv().getOrDefault("KINDLING_PYTHON", "");
    String missing = "KINDLING_PYTHON does not name a Python with PySpark; see docs/connect.md";
    assumeFalse(python.isEmpty() && !"true".equals(System.getenv("CI")), missing);
    assertThat(python).as(missing).isNotEmpty();

    String protoc = Path.of(python).resolveSibling("protoc").toString();
    String output = "--python_out=" + scratch;
    run(new ProcessBuilder(protoc, "-Isrc/main/resources", output, "kindling.proto"), scratch);

    var tests = new ProcessBuilder(python, "-B", "-u", "src/test/python/run_tests.py");
    tests.environment().put("KINDLING_URL", url());
    tests.environment().put("PYTHONPATH", scratch + File.pathSeparator + "../docs/examples");
    run(tests, scratch);
  }

  /** Clients send a token without TLS only to "localhost". */
  private static String url() {
    return "sc://localhost:" + server.port() + "/;token=" + TOKEN;
  }

  private static void run(ProcessBuilder client, Path scratch)
      throws IOException, InterruptedException {
    Path log = scratch.resolve("client.log");
    Process process = client.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean passed = process.waitFor(CLIENT_LIMIT) && process.exitValue() == 0;
      String output = new String(Files.readAllBytes(log), UTF_8);
      assertThat(passed).withFailMessage("The client failed:%n%s", output).isTrue();
    } finally {
      process.destroyForcibly();
    }
  }
}
