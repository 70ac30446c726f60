package dev.kindling.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * {@code kindling serve} as a child process on a free loopback port. It ends when it is closed or
 * when this JVM ends. It has no UI and remembers no shapes of earlier servers, unless told to.
 *
 * {@snippet :
 * try (ServerProcess server = ServerProcess.kindling().conf("spark.master", "local[2]").start()) {
 *   query(server.url());
 * }
 * }
 */
public final class ServerProcess implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(5);
  private static final Pattern READY = Pattern.compile(Serve.READY + "sc://\\S+:(\\d+)\\s");
  private static final String LOG = "server.log";

  private final Process process;
  private final Path scratch;
  private final Thread atExit = new Thread(this::stop, "stop-server");
  private int port;

  private ServerProcess(Process process, Path scratch) {
    this.process = process;
    this.scratch = scratch;
  }

  /** A server with the plugin. */
  public static Builder kindling() {
    return new Builder();
  }

  /** A server without the plugin. */
  public static Builder stock() {
    return new Builder().conf("spark.plugins", "");
  }

  public int port() {
    return port;
  }

  /** The connection string, such as {@code sc://127.0.0.1:40123}. */
  public String url() {
    return "sc://127.0.0.1:" + port;
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** All that the server has printed so far. It is gone once the server is closed. */
  public String log() {
    try {
      return new String(Files.readAllBytes(scratch.resolve(LOG)), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    stop();
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException _) {
      // The JVM is ending, and the hook finds nothing left to do.
    }
  }

  private void awaitReady() throws IOException, InterruptedException {
    Instant limit = Instant.now().plus(START_LIMIT);
    while (Instant.now().isBefore(limit)) {
      if (process.waitFor(Duration.ofMillis(50))) {
        throw new IOException("the server did not start: " + lastWords());
      }
      Matcher ready = READY.matcher(log());
      if (ready.find()) {
        port = Integer.parseInt(ready.group(1));
        return;
      }
    }
    throw new IOException("the server was not ready in time: " + lastWords());
  }

  private String lastWords() {
    return String.join(
        " | ", log().lines().toList().reversed().stream().limit(5).toList().reversed());
  }

  private synchronized void stop() {
    ChildJvm.stop(process);
    if (Files.exists(scratch)) {
      try (Stream<Path> files = Files.walk(scratch)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** What to start. */
  public static final class Builder {
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<String> jvmFlags = new ArrayList<>();

    private Builder() {
      settings.put("spark.ui.enabled", "false");
    }

    public Builder conf(String key, String value) {
      settings.put(key, value);
      return this;
    }

    public Builder conf(Map<String, String> more) {
      settings.putAll(more);
      return this;
    }

    /** Such as {@code -Xmx4g}. */
    public Builder jvmFlags(String... flags) {
      jvmFlags.addAll(List.of(flags));
      return this;
    }

    /** Starts the server and returns when it takes clients. */
    public ServerProcess start() throws IOException, InterruptedException {
      return start(Installation.current());
    }

    /** As {@link #start()}, for a caller that was not loaded from the build it means to run. */
    public ServerProcess start(Installation installation) throws IOException, InterruptedException {
      List<String> args = new ArrayList<>(List.of("serve", "--port=0", "--exit-with-parent"));
      settings.forEach((key, value) -> args.add("--conf=" + key + "=" + value));
      ProcessBuilder jvm = installation.sparkJvm(jvmFlags, "dev.kindling.cli.Main", args);
      Path scratch = Files.createTempDirectory("kindling-server");
      jvm.environment().put("XDG_CACHE_HOME", scratch.toString());
      jvm.redirectErrorStream(true).redirectOutput(scratch.resolve(LOG).toFile());

      ServerProcess server = new ServerProcess(jvm.start(), scratch);
      try {
        Runtime.getRuntime().addShutdownHook(server.atExit);
        server.awaitReady();
        return server;
      } catch (IOException | InterruptedException | RuntimeException e) {
        server.close();
        throw e;
      }
    }
  }
}
