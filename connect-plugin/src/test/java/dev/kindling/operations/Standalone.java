package dev.kindling.operations;

import static dev.kindling.operations.SparkHome.JDK;
import static dev.kindling.operations.SparkHome.NO_C2;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Spark's standalone master, its workers and a Connect server, as processes on loopback. */
final class Standalone implements AutoCloseable {
  /** A Connect server, with its Spark UI. */
  record Server(Child child, int port, String ui) {}

  /** A worker with one core. Its executors start through a script that a test can change. */
  record Worker(Child child, Path javaHome) {
    /** For executors that start from now on. {@code without} is a flag to leave out, or empty. */
    void runsExecutorsOn(Path jdk, String flags, String without) throws IOException {
      Path java = Files.createDirectories(javaHome.resolve("bin")).resolve("java");
      Files.writeString(
          java,
          """
          #!/usr/bin/env bash
          for word; do [[ $word == '%s' ]] || words+=("$word"); done
          exec '%s/bin/java' -XX:+UseSerialGC %s "${words[@]}"
          """
              .formatted(without, jdk, flags));
      java.toFile().setExecutable(true);
    }

    ProcessHandle executor() {
      return child.process().children().findFirst().orElseThrow();
    }
  }

  private final SparkHome home;
  private final Deque<Child> children = new ArrayDeque<>();
  private final String url;

  Standalone(SparkHome home) throws Exception {
    this.home = home;
    Child master = start(daemon("master.Master", List.of("--port", "0")));
    url = "spark://127.0.0.1:" + master.awaitLog("'sparkMaster' on port (\\d+)");
  }

  Worker addWorker(Path jdk, String executorFlags) throws IOException {
    Path folder = Files.createTempDirectory(home.folder(), "worker");
    ProcessBuilder command =
        daemon(
            "worker.Worker",
            List.of("--cores", "1", "--memory", "1g", "--work-dir", folder.toString(), url));
    command.environment().put("JAVA_HOME", folder.toString());
    new Worker(null, folder).runsExecutorsOn(jdk, executorFlags, "");
    return new Worker(start(command), folder);
  }

  /** Kindling comes by {@code --jars} alone, so the executors fetch it from the driver. */
  Server serve(List<String> options) throws Exception {
    List<String> all =
        new ArrayList<>(
            List.of(
                "--master=" + url,
                "--jars=" + SparkHome.KINDLING_JAR,
                SparkHome.PLUGIN,
                // The driver computes nothing, so it does without C2, and then the default is off.
                "--conf=spark.kindling.mode=auto",
                "--conf=spark.ui.port=0",
                "--conf=spark.connect.grpc.binding.address=127.0.0.1",
                "--conf=spark.connect.grpc.binding.port=0",
                "--conf=spark.locality.wait=0",
                "--conf=spark.executor.extraClassPath=" + SparkHome.USER_CLASSES,
                "--conf=spark.executor.extraJavaOptions=" + home.logFlag()));
    all.addAll(options);
    String main = "org.apache.spark.sql.connect.service.SparkConnectServer";
    Child server = start(home.submit(JDK, List.of(NO_C2), all, main, List.of()));
    return new Server(
        server,
        Integer.parseInt(server.awaitLog("server started at: \\S*:(\\d+)")),
        "http://127.0.0.1:" + server.awaitLog("'SparkUI' on port (\\d+)"));
  }

  private ProcessBuilder daemon(String name, List<String> args) {
    List<String> all = new ArrayList<>(List.of("--host", "127.0.0.1", "--webui-port", "0"));
    all.addAll(args);
    List<String> flags = List.of(NO_C2, "-Xmx256m", "-Dspark.master.rest.enabled=false");
    return home.java(JDK, flags, "org.apache.spark.deploy." + name, all);
  }

  private Child start(ProcessBuilder command) throws IOException {
    children.push(home.start(command));
    return children.getFirst();
  }

  /** The master first, so that nothing is started again. */
  @Override
  public void close() {
    children.reversed().forEach(Child::close);
  }
}
