package dev.kindling.cli;

import dev.kindling.spark.Scala;
import dev.kindling.spark.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connect.config.Connect;
import org.apache.spark.sql.connect.service.SparkConnectService;
import org.apache.spark.sql.connect.service.SparkConnectService$;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code kindling serve}: Spark's Connect server in this JVM. */
@Command(name = "serve", description = "Runs a Spark Connect server with the plugin.")
final class Serve implements Callable<Integer> {
  /** Starts the line on stdout that says clients may connect. The connection string follows. */
  static final String READY = "Ready at ";

  private static final String HOST = "spark.connect.grpc.binding.address";
  private static final String PORT = "spark.connect.grpc.binding.port";

  @Option(names = "--port", paramLabel = "N", description = "Default 15002; 0 takes a free one.")
  int port = 15002;

  @Option(names = "--host", paramLabel = "H", description = "The address to listen on (loopback).")
  String host = "127.0.0.1";

  /** The launcher has applied it already. */
  @Option(names = "--memory", paramLabel = "SIZE", description = "The heap, such as 6g.")
  @Nullable String memory;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Keeps tables and views in this folder.")
  @Nullable Path data;

  @Option(
      names = "--metastore",
      paramLabel = "JDBC_URL",
      description = "With --data, keeps the catalog in this database.")
  @Nullable String metastore;

  @Option(
      names = "--jars",
      paramLabel = "JAR",
      split = ",",
      description = "Adds jars: paths, globs or URLs.")
  List<String> jars = new ArrayList<>();

  @Option(
      names = "--packages",
      paramLabel = "G:A:V",
      split = ",",
      description = "Adds Maven artifacts and what they need.")
  List<String> packages = new ArrayList<>();

  @Option(
      names = "--repositories",
      paramLabel = "URL",
      split = ",",
      description = "More Maven repositories for --packages.")
  List<String> repositories = new ArrayList<>();

  @Option(names = "--conf", paramLabel = "key=value", description = "Sets any Spark setting.")
  Map<String, String> overrides = new LinkedHashMap<>();

  /** For {@link ServerProcess}. */
  @Option(names = "--exit-with-parent", hidden = true)
  boolean exitWithParent;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (exitWithParent) {
      ChildJvm.exitWithParent();
    }
    Map<String, String> settings = settings();
    InetAddress address =
        checkFree(settings.getOrDefault(HOST, host), settings.getOrDefault(PORT, ""));

    SparkConf conf = new SparkConf();
    settings.forEach(conf::set);
    Settings.check(conf);
    // A bad SQL setting is refused before the start has logged anything.
    settings.forEach(new SQLConf()::setConfString);
    if (metastore != null && data == null) {
      throw new IllegalArgumentException("--metastore needs --data, for the tables' files");
    }
    Libraries.load(conf, jars, packages, repositories);
    checkPythonWorkers(conf);
    if (data != null) {
      DataFolder.open(data, metastore, conf);
    }
    // The catalog is in memory, so its tables' files go when the server does.
    conf.setIfMissing(
        "spark.sql.warehouse.dir",
        Utils.createTempDir(System.getProperty("java.io.tmpdir"), "warehouse").toString());
    SparkSession spark = SparkSession.builder().config(conf).getOrCreate();
    // Reads the SQL settings, so that a bad one stops the server and not each client.
    spark.sessionState();
    if (data != null) {
      DataFolder.checkCatalog(spark);
    }
    SparkConnectService.start(spark.sparkContext());

    if (conf.get(DataFolder.CATALOG, "in-memory").equals("in-memory")) {
      System.err.println("kindling: tables are temporary; start with --data DIR to keep them");
    }

    if (!address.isLoopbackAddress() && Connect.getAuthenticateToken().isEmpty()) {
      System.err.println(
          "kindling: warning: whoever reaches this port can run code as you;"
              + " set spark.connect.authenticate.token");
    }
    System.out.println(readyLine(address, Scala.orNull(spark.sparkContext().uiWebUrl())));
    SparkConnectService$.MODULE$.server().awaitTermination();
    return ExitCode.OK;
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("spark.app.name", "Kindling");
    settings.put("spark.master", "local[*]");
    settings.put("spark.plugins", "dev.kindling.KindlingPlugin");
    settings.put(Settings.SHAPES_DIR, cacheFolder().resolve("kindling/shapes").toString());
    settings.put(HOST, host);
    settings.put(PORT, Integer.toString(port));
    // As in Spark's own SparkConnectServer: a client's jars and classes are for it alone.
    settings.put("spark.sql.artifact.isolation.enabled", "true");
    settings.put("spark.sql.artifact.isolation.alwaysApplyClassloader", "true");
    for (String key : overrides.keySet()) {
      if (!key.startsWith("spark.")) {
        throw new IllegalArgumentException(
            "--conf takes Spark settings, which start with 'spark.', not '" + key + "'");
      }
    }
    settings.putAll(overrides);
    return settings;
  }

  /** The launcher offers the module to this machine's Python alone. */
  private static void checkPythonWorkers(SparkConf conf) {
    String module = System.getProperty("kindling.python.daemon");
    if (module != null && Utils.isLocalMaster(conf)) {
      conf.setIfMissing("spark.python.daemon.module", module);
    }
  }

  private static Path cacheFolder() {
    String xdg = System.getenv("XDG_CACHE_HOME");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return xdg == null || xdg.isEmpty() ? Path.of(home, ".cache") : Path.of(xdg);
  }

  /** Fails now if the port cannot be had; Spark would find out only after it has started. */
  private static InetAddress checkFree(String host, String port) throws IOException {
    int number = port.matches("\\d{1,5}") ? Integer.parseInt(port) : -1;
    if (number != 0 && (number < 1024 || number > 65535)) {
      throw new IllegalArgumentException(
          "the port must be from 1024 to 65535, or 0 for a free one, not '" + port + "'");
    }
    try (ServerSocket socket = new ServerSocket(number, 1, InetAddress.getByName(host))) {
      return socket.getInetAddress();
    } catch (IOException e) {
      throw new IOException(
          "cannot listen on %s port %d: %s".formatted(host, number, e.getMessage()), e);
    }
  }

  private static String readyLine(InetAddress address, @Nullable String ui) {
    String host = address.getHostAddress();
    return READY
        + "sc://%s:%d"
            .formatted(
                host.contains(":") ? "[" + host + "]" : host,
                SparkConnectService$.MODULE$.localPort())
        + (ui == null ? "" : " (Spark UI: " + ui + ")");
  }
}
