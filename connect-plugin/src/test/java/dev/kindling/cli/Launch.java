package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One run of the real launcher, as a user's shell would start it.
 *
 * @param copier fills {@code stderr}, and ends after the launcher's filter, which outlives the JVM
 */
record Launch(Process process, Process copier, Path stdout, Path stderr) implements AutoCloseable {
  static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
  private static final Duration LIMIT = Duration.ofMinutes(10);

  /** Runs in {@code scratch/work}, with {@code scratch/cache} as the user's cache folder. */
  static Launch of(Path scratch, String... args) throws IOException {
    return of(CHECKOUT.resolve("kindling"), Map.of(), scratch, args);
  }

  static Launch of(Path launcher, Map<String, String> environment, Path scratch, String... args)
      throws IOException {
    Path stdout = Files.createTempFile(scratch, "stdout", "");
    Path stderr = Files.createTempFile(scratch, "stderr", "");
    String stderrToPipe = "exec \"$@\" 2>&1 >\"$0\"";
    List<String> command =
        new ArrayList<>(
            List.of("bash", "-c", stderrToPipe, stdout.toString(), launcher.toString()));
    command.addAll(List.of(args));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(Files.createDirectories(scratch.resolve("work")).toFile());
    builder.environment().put("XDG_CACHE_HOME", scratch.resolve("cache").toString());
    builder.environment().putAll(environment);
    ProcessBuilder copier = new ProcessBuilder("cat").redirectOutput(stderr.toFile());
    List<Process> pipeline = ProcessBuilder.startPipeline(List.of(builder, copier));
    return new Launch(pipeline.getFirst(), pipeline.getLast(), stdout, stderr);
  }

  int exitCode() throws InterruptedException {
    assertThat(process.waitFor(LIMIT)).as("the command ended").isTrue();
    assertThat(copier.waitFor(LIMIT)).as("its stderr ended").isTrue();
    return process.exitValue();
  }

  /** The stdout of a run that must succeed. */
  String output() throws IOException, InterruptedException {
    int exitCode = exitCode();
    assertThat(exitCode).as("exit code; stderr: %s", errors()).isZero();
    return Files.readString(stdout);
  }

  String errors() throws IOException {
    return Files.readString(stderr);
  }

  /** The one line of a run that must fail. */
  String refusal() throws IOException, InterruptedException {
    assertThat(exitCode()).isNotZero();
    assertThat(stdout).isEmptyFile();
    assertThat(errors()).hasLineCount(1).startsWith("kindling: ");
    return errors();
  }

  MatchResult awaitOutput(String regex) throws IOException, InterruptedException {
    Instant limit = Instant.now().plus(LIMIT);
    while (Instant.now().isBefore(limit) && !process.waitFor(Duration.ofMillis(100))) {
      Matcher match = Pattern.compile(regex).matcher(Files.readString(stdout));
      if (match.find()) {
        return match.toMatchResult();
      }
    }
    throw new AssertionError("stdout never matched " + regex + "; stderr: " + errors());
  }

  @Override
  public void close() {
    ChildJvm.stop(process);
  }
}
