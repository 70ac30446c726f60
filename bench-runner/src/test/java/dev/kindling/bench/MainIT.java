package dev.kindling.bench;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.bench.results.Schema;
import dev.kindling.bench.suites.Suite;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainIT {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @TempDir Path folder;

  @Test
  void helpNamesEverySuite() {
    assertThat(run("--help")).isZero();
    assertThat(out.toString()).contains(Suite.all().stream().map(Suite::name).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "tpcx | no suite is named 'tpcx'; there are codegen",
        "--fast | Unknown option",
        "--rows 5 | --rows must be at least 1000",
        "--rows many | '--rows'",
        "--scale 0 | --scale must be at least",
        "--samples 0 | --samples must be at least 1",
        "--samples 1 --budget 1 | not both",
        "--warm-ups -1 | --warm-ups must be at least 0",
        "--without kindling | --without takes avx2, interpreted",
        "--without stock | --without stock needs Comet",
        "--only ( | '--only'",
        "--out pom.xml | --out must be a folder",
        "all --only nothing | --only matches none of the cases: make a class entries=1;"
      })
  void badArgumentsGetOneLine(String arguments, String reason) {
    assertThat(run(arguments.split(" ", -1))).isEqualTo(2);
    assertThat(err.toString()).hasLineCount(1).contains(reason);
  }

  @Test
  void aRunPrintsItsTableAndWritesAFileThatNamesNoPath() throws IOException {
    int status = run("execution-models", "--quick", "--only", "^a . b", "--out", folder.toString());

    assertThat(status).as("%s%s", out, err).isZero();
    assertThat(out.toString()).containsPattern("kindling, fused +[\\d.]+ ns/row .* 1x: ");
    assertThat(folder.toFile().list()).hasSize(1);
    String json = Files.readString(folder.resolve(folder.toFile().list()[0]));
    assertThat(Schema.violations(json)).isEmpty();
    assertThat(json)
        .contains("\"quick\" : true", "interpreted tree")
        .doesNotContain("chained iterators", ROOT.toString(), folder.toString());
  }

  @Test
  @Timeout(value = 5, unit = MINUTES)
  void aSlotCaseRunsInSparksCode() {
    String only = "^slot expression=i % 7";
    int status = run("literals", "--quick", "--only", only, "--out", folder.toString());

    assertThat(status).as("%s%s", out, err).isZero();
    assertThat(out.toString()).containsPattern("slot +[\\d.]+ ns/row");
  }

  @Test
  @Timeout(value = 5, unit = MINUTES)
  void anInterruptedRunLeavesNoFileAndNoProcess() throws Exception {
    Process runner =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + ROOT.resolve("connect-plugin/target/jvm.options"),
                "-Dkindling.root=" + ROOT,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "codegen",
                "--out",
                folder.toString())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    List<ProcessHandle> forks = List.of();
    while (forks.isEmpty() && !runner.waitFor(Duration.ofMillis(100))) {
      forks = runner.children().filter(MainIT::isFork).toList();
    }

    runner.destroy();

    assertThat(runner.waitFor()).isNotZero();
    assertThat(forks).hasSize(1);
    // Not onExit: where nothing reaps orphans, as in some containers, a dead one counts as alive.
    Instant limit = Instant.now().plusSeconds(60);
    while (isFork(forks.getFirst())) {
      assertThat(Instant.now()).as("the fork is still running").isBefore(limit);
      Thread.sleep(100);
    }
    assertThat(folder).isEmptyDirectory();
  }

  private static boolean isFork(ProcessHandle process) {
    return process.info().commandLine().orElse("").contains("-Xms");
  }

  private int run(String... arguments) {
    return new Main(ROOT)
        .commandLine()
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(arguments);
  }
}
