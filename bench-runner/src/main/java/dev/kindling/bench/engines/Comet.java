package dev.kindling.bench.engines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kindling.cli.Installation;
import dev.kindling.cli.Workloads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Starts Spark's own Connect server with Comet, on the Spark and the JDK that Comet needs. */
final class Comet {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "spark.plugins", "org.apache.spark.CometPlugin",
          "spark.shuffle.manager",
              "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
          "spark.memory.offHeap.enabled", "true",
          "spark.memory.offHeap.size", "4g",
          "spark.comet.exec.inMemoryCache.enabled", "true",
          "spark.comet.exec.inMemoryCache.compression.codec", "none",
          "spark.ui.enabled", "false",
          "spark.connect.grpc.binding.address", "127.0.0.1",
          "spark.connect.grpc.binding.port", "0");

  private static final Pattern READY = Pattern.compile("Connect server started at: \\S*:(\\d+)\\s");
  private static final Duration START_LIMIT = Duration.ofMinutes(5);

  /** Only the line that names the port; logging each task would slow the server. */
  private static final String LOGGING =
      """
      appender.out.type = Console
      appender.out.name = out
      rootLogger.level = error
      rootLogger.appenderRef.out.ref = out
      logger.ready.name = org.apache.spark.sql.connect.service.SparkConnectServer
      logger.ready.level = info
      """;

  private Comet() {}

  static SparkEngine.Server start(Peer peer, Installation kindling, String heap)
      throws IOException, InterruptedException {
    Path logging = Files.writeString(peer.target().resolve("log4j2.properties"), LOGGING);
    List<String> command = new ArrayList<>();
    command.add(peer.java().toString());
    // Some of Spark's flags for JDK 25 mean nothing to 17.
    command.add("-XX:+IgnoreUnrecognizedVMOptions");
    command.add("@" + kindling.folder().resolve("jvm.options"));
    command.addAll(List.of(heap, "-Dlog4j2.configurationFile=" + logging));
    for (Map<String, String> settings : List.of(Workloads.SETTINGS, SETTINGS)) {
      settings.forEach((key, value) -> command.add("-D" + key + "=" + value));
    }
    command.addAll(
        List.of(
            "-cp", peer.classPath(), "org.apache.spark.sql.connect.service.SparkConnectServer"));

    Path log = peer.target().resolve("server.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(peer.target().toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    Process process = builder.start();
    Runnable stop =
        () -> {
          process.destroy();
          process.onExit().join();
        };

    Instant limit = Instant.now().plus(START_LIMIT);
    while (!process.waitFor(Duration.ofMillis(100)) && Instant.now().isBefore(limit)) {
      Matcher ready = READY.matcher(Files.readString(log, ISO_8859_1));
      if (ready.find()) {
        return new SparkEngine.Server(
            Integer.parseInt(ready.group(1)), process.toHandle(), stop, () -> "");
      }
    }
    stop.run();
    throw new IOException("Comet's server did not start; see " + log);
  }
}
