package dev.kindling.queries;

import dev.kindling.testing.Outcome;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/**
 * The oracle: a Spark that has never loaded the plugin, in a JVM of its own. It writes the tables,
 * and then answers queries over its standard input and output until they are closed.
 */
final class StockSpark implements AutoCloseable {
  private record Request(Map<String, String> settings, String sql) implements Serializable {}

  private final Process process;
  private final ObjectOutputStream requests;
  private ObjectInputStream answers;

  StockSpark(Path folder) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(flag -> !flag.matches("-(agentlib|javaagent|Dspark\\.).*"))
        .forEach(command::add);
    // The JVM's own warnings would otherwise land among the answers.
    command.addAll(List.of("-Xlog:disable", "-XX:+DisplayVMOutputToStderr"));
    command.add(StockSpark.class.getName());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(new File("target/stock-spark.log"));
    List<String> classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(entry -> Path.of(entry).toAbsolutePath().toString())
            .toList();
    builder.environment().put("CLASSPATH", String.join(File.pathSeparator, classPath));
    process = builder.start();
    requests = new ObjectOutputStream(process.getOutputStream());
    requests.flush();
  }

  /** Returns when the tables have been written. */
  void awaitTables() throws IOException {
    try {
      answers = new ObjectInputStream(process.getInputStream());
    } catch (EOFException e) {
      throw new IOException("stock Spark did not start; see target/stock-spark.log", e);
    }
  }

  /** Starts a query, which runs while the caller does something else. */
  void ask(Map<String, String> settings, String sql) throws IOException {
    send(requests, new Request(settings, sql));
  }

  Outcome answer() throws IOException, ClassNotFoundException {
    return (Outcome) answers.readObject();
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }

  /** Runs a query under settings that last for it alone. */
  static Outcome run(SparkSession spark, Map<String, String> settings, String sql) {
    settings.forEach(spark.conf()::set);
    try {
      return Outcome.of(spark, sql);
    } finally {
      settings.keySet().forEach(spark.conf()::unset);
    }
  }

  public static void main(String[] args) throws IOException, ClassNotFoundException {
    var out = new BufferedOutputStream(System.out);
    System.setOut(System.err);
    Path folder = Path.of("").toAbsolutePath();
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.session.timeZone", "UTC")
            // With it, Spark can give a group twice after a union of bucketed or cached tables.
            .config("spark.sql.unionOutputPartitioning", "false")
            .getOrCreate()) {
      Tables.write(spark, folder);
      ObjectOutputStream answers = new ObjectOutputStream(out);
      answers.flush();
      Tables.open(spark, folder, false);
      ObjectInputStream requests = new ObjectInputStream(System.in);
      while (true) {
        Request request = (Request) requests.readObject();
        send(answers, run(spark, request.settings, request.sql));
      }
    } catch (EOFException _) {
      // The test has ended.
    }
  }

  private static void send(ObjectOutputStream stream, Object message) throws IOException {
    stream.writeObject(message);
    stream.reset();
    stream.flush();
  }
}
