package dev.kindling.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A process with its output in a file. Closing it ends the processes that it has started too. */
public record Child(Process process, Path logFile) implements AutoCloseable {
  public static Child start(ProcessBuilder builder, Path folder) throws IOException {
    Path log = Files.createTempFile(folder, "process", ".log");
    builder.directory(folder.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
    Child child = new Child(builder.start(), log);
    Runtime.getRuntime().addShutdownHook(new Thread(child::close));
    return child;
  }

  public String log() throws IOException {
    return new String(Files.readAllBytes(logFile), UTF_8);
  }

  /** Gives the first group of the first match. */
  public String awaitLog(String regex) throws Exception {
    Matcher match = Pattern.compile(regex).matcher("");
    Await.until(regex, () -> match.reset(log()).find() || !process.isAlive());
    assertThat(match.reset(log()).find()).as("%s in:%n%s", regex, log()).isTrue();
    return match.group(1);
  }

  /** The output of a process that must succeed. */
  public String output() throws IOException, InterruptedException {
    try (Child _ = this) {
      assertThat(process.waitFor(Duration.ofMinutes(15)) && process.exitValue() == 0)
          .withFailMessage("The process failed:%n%s", log())
          .isTrue();
      return log();
    }
  }

  @Override
  public void close() {
    if (process.isAlive()) {
      List<ProcessHandle> all =
          Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
      all.forEach(ProcessHandle::destroyForcibly);
      process.onExit().join();
    }
  }
}
