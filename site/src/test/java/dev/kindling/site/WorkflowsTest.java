package dev.kindling.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The scripts in workflows/, against a local bare repository, and rules that actionlint lacks. */
class WorkflowsTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private record Outcome(int status, String output) {}

  @TempDir Path home;

  @BeforeEach
  void makeOrigin() throws Exception {
    shell(
        """
        # Git's upkeep runs detached, and could still be writing when the folder is deleted.
        git config --global maintenance.auto false
        git config --global receive.autogc false
        git init -q --bare -b main origin.git
        git init -q -b main seed
        for message in first second; do
          echo $message >seed/README
          git -C seed add README
          git -C seed -c user.name=test -c user.email=test@example.invalid commit -qm $message
        done
        git -C seed push -q ../origin.git main
        """);
  }

  @Test
  void runsThatFinishTogetherLoseNoResult() throws Exception {
    List<String> runs = List.of("a", "b", "c");
    for (String run : runs) {
      checkOut(run);
    }
    var processes = new ArrayList<Process>();
    for (String run : runs) {
      processes.add(recording(run, Map.of()));
    }
    for (Process process : processes) {
      assertSucceeded(finish(process));
    }
    assertThat(filesOnMain())
        .containsExactly("README", "results/a.json", "results/b.json", "results/c.json");
  }

  @Test
  void aPushThatIsOvertakenIsMadeAgain() throws Exception {
    checkOut("a");
    checkOut("b");
    // Between a's fetch and its push, b lands.
    executable(
        "a/.git/hooks/pre-push",
        "rm \"$0\"; cd ~/b && env -u GIT_DIR \"$REPOSITORY/workflows/record/commit.sh\" ~/b-results"
            + " main");
    assertSucceeded(finish(recording("a", Map.of())));
    assertThat(shell("git -C origin.git log -2 --format=%b main"))
        .containsSubsequence("a.json", "b.json");
    assertThat(shell("git -C a status --short")).isEmpty();
  }

  @Test
  void aRecordedFileIsNeverChanged() throws Exception {
    checkOut("a");
    assertSucceeded(finish(recording("a", Map.of())));
    assertThat(finish(recording("a", Map.of())))
        .isEqualTo(new Outcome(0, "These results are already on main.\n"));
    Files.writeString(home.resolve("a-results/a.json"), "changed");
    assertFailed(finish(recording("a", Map.of())), "results/a.json exists with other content");
    assertThat(shell("git -C origin.git show main:results/a.json")).isEqualTo("a\n");
  }

  @Test
  void aRefusedPushOrNoResultsFailsTheJob() throws Exception {
    checkOut("a");
    executable("origin.git/hooks/pre-receive", "exit 1");
    assertFailed(
        finish(recording("a", Map.of("PUSH_ATTEMPTS", "2"))), "2 attempts to push to main failed");
    Files.delete(home.resolve("a-results/a.json"));
    assertFailed(finish(recording("a", Map.of())), "no results files");
    assertThat(filesOnMain()).containsExactly("README");
  }

  @Test
  void eachReleaseJoinsTheMavenBranchAndIsNeverChanged() throws Exception {
    checkOut("a");
    executable("bin/gh", "printf '[%s]' \"${@##*/}\"");
    assertThat(release("1.2.3", "v1.2.3", "first"))
        .isEqualTo(
            new Outcome(
                0,
                "[release][create][v1.2.3][--verify-tag][--title][Kindling 1.2.3][--notes-file]"
                    + "[notes.md][SHA256SUMS][kindling-1.2.3.jar][kindling-1.2.3.tar]"));
    assertThat(home.resolve("the release/notes.md")).hasContent("News of 1.2.3");
    assertSucceeded(release("1.2.3", "v1.2.3", "first"));
    assertFailed(release("1.2.3", "v1.2.3", "changed"), "a release is never changed");
    assertSucceeded(release("1.3.0", "v1.3.0", "second"));

    assertThat(shell("git -C origin.git log --format=%s maven"))
        .isEqualTo("Publish v1.3.0\nPublish v1.2.3\n");
    assertThat(shell("git -C origin.git ls-tree -r --name-only maven")).hasLineCount(8);
    assertThat(shell("git -C origin.git show maven:dev/kindling/kindling/1.2.3/kindling-1.2.3.jar"))
        .isEqualTo("first\n");
    assertThat(filesOnMain()).containsExactly("README");
  }

  @Test
  void aReleaseNeedsItsVersionAndItsNews() throws Exception {
    checkOut("a");
    assertFailed(release("1.2.3", "v1.2.4", ""), "the tag is v1.2.4, but pom.xml has 1.2.3");
    assertFailed(release("1.2.3-SNAPSHOT", "v1.2.3-SNAPSHOT", ""), "not a release");
    assertFailed(release("2.0.0", "v2.0.0", ""), "CHANGELOG.md says nothing under '## 2.0.0'");
  }

  /** Runs both scripts in the clone "a", as if it had built a jar with this content. */
  private Outcome release(String version, String tag, String jar) throws Exception {
    return finish(
        start(
            """
            cd a; rm -rf ~/"the release"; mkdir -p connect-plugin/target
            echo "  <version>$VERSION</version>" >pom.xml
            printf '## %s\\nNews of %s\\n' 1.3.0 1.3.0 1.2.3 1.2.3 1.0.0 1.0.0 >CHANGELOG.md
            echo "$JAR" | tee connect-plugin/target/kindling.{jar,tar} >/dev/null
            "$REPOSITORY/workflows/release/assemble.sh" "$TAG" ~/"the release"
            PATH=~/bin:$PATH "$REPOSITORY/workflows/publish/publish.sh" "$TAG" ~/"the release"
            """,
            Map.of("VERSION", version, "TAG", tag, "JAR", jar)));
  }

  @Test
  void onlyNamesOfSuitesReachMaven() throws Exception {
    executable("bin/mvn", "printf '[%s]' \"$@\"; echo");
    assertThat(measure(" ", "").output())
        .endsWith("[exec:java][-Dexec.args=all --out 'out dir']\n");
    assertThat(measure("tpch, cold-start", "true").output())
        .endsWith("[-Dexec.args=tpch cold-start --quick --out 'out dir']\n");
    assertThat(measure("tpch --peers", ""))
        .isEqualTo(new Outcome(2, "run.sh: '--peers' is not the name of a suite\n"));
  }

  @Test
  void aRunThatTakesTooLongFailsAndLeavesItsFinishedSuites() throws Exception {
    executable("bin/mvn", "[[ $* == *install ]] || { touch out/first.json; sleep 600; }");
    Process run =
        start(
            "PATH=~/bin:$PATH \"$REPOSITORY/workflows/measure/run.sh\" out",
            Map.of("TIME_LIMIT", "2s"));
    assertThat(finish(run))
        .isEqualTo(
            new Outcome(124, "run.sh: stopped after 2s; the suites that finished are in out\n"));
    assertThat(home.resolve("out/first.json")).exists();
  }

  @Test
  void theSuitesStopInTimeToBeUploaded() {
    JsonNode job = workflow("benchmarks").at("/jobs/measure");
    int minutes = Integer.parseInt(job.findValue("time-limit").asString().replace("m", ""));
    assertThat(minutes).isPositive().isLessThan(job.get("timeout-minutes").asInt() - 15);
  }

  @Test
  void noScriptHoldsAnExpression() throws IOException {
    var scripts = new ArrayList<String>();
    for (String folder : List.of(".github/workflows", "workflows")) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
        files
            .filter(file -> file.toString().endsWith(".yml"))
            .forEach(
                file -> scripts.addAll(new YAMLMapper().readTree(file).findValuesAsString("run")));
      }
    }
    assertThat(scripts).isNotEmpty().noneMatch(script -> script.contains("${{"));
  }

  @Test
  void onlyThreeJobsMayWriteAndPagesFollowsBenchmarks() {
    var writers = new ArrayList<String>();
    for (String name : List.of("ci", "benchmarks", "full", "pages", "release")) {
      assertThat(workflow(name).required("permissions").toString()).doesNotContain("write");
      workflow(name)
          .get("jobs")
          .forEachEntry(
              (job, body) -> {
                if (body.path("permissions").toString().contains("write")) {
                  writers.add(job);
                }
              });
    }
    assertThat(writers).containsExactly("record", "deploy", "publish");
    assertThat(workflow("pages").at("/on/workflow_run/workflows/0").asString())
        .isEqualTo(workflow("benchmarks").get("name").asString());
  }

  private static JsonNode workflow(String name) {
    return new YAMLMapper().readTree(ROOT.resolve(".github/workflows/" + name + ".yml"));
  }

  /** A shallow clone, as actions/checkout makes, and one results file beside it. */
  private void checkOut(String run) throws Exception {
    shell(
        "git clone -q --depth 1 \"file://$HOME/origin.git\" R; mkdir R-results; echo R >R-results/R.json"
            .replace("R", run));
  }

  private Process recording(String run, Map<String, String> variables) throws IOException {
    return start(
        "cd %1$s; \"$REPOSITORY/workflows/record/commit.sh\" ~/%1$s-results main".formatted(run),
        variables);
  }

  private Outcome measure(String suites, String quick) throws Exception {
    return finish(
        start(
            "PATH=~/bin:$PATH \"$REPOSITORY/workflows/measure/run.sh\" 'out dir'",
            Map.of("SUITES", suites, "QUICK", quick)));
  }

  private List<String> filesOnMain() throws Exception {
    return shell("git -C origin.git ls-tree -r --name-only main").lines().toList();
  }

  private void executable(String path, String script) throws IOException {
    Path file = home.resolve(path);
    Files.createDirectories(file.getParent());
    assertThat(
            Files.writeString(file, "#!/usr/bin/env bash\n" + script + "\n")
                .toFile()
                .setExecutable(true))
        .isTrue();
  }

  private String shell(String script) throws Exception {
    Outcome outcome = finish(start(script, Map.of()));
    assertSucceeded(outcome);
    return outcome.output();
  }

  /** With none of the user's git settings. */
  private Process start(String script, Map<String, String> variables) throws IOException {
    var builder =
        new ProcessBuilder("bash", "-ec", script)
            .directory(home.toFile())
            .redirectErrorStream(true);
    Map<String, String> environment = builder.environment();
    environment.keySet().retainAll(List.of("PATH"));
    environment.putAll(
        Map.of("HOME", home.toString(), "GIT_CONFIG_NOSYSTEM", "1", "REPOSITORY", ROOT.toString()));
    environment.putAll(variables);
    return builder.start();
  }

  private static Outcome finish(Process process) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), output);
  }

  private static void assertSucceeded(Outcome outcome) {
    assertThat(outcome.status()).as(outcome.output()).isZero();
  }

  private static void assertFailed(Outcome outcome, String cause) {
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.output()).contains(cause);
  }
}
