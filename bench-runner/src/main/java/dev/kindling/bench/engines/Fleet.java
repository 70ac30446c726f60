package dev.kindling.bench.engines;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.kindling.bench.results.Machine;
import dev.kindling.cli.Installation;
import dev.kindling.cli.ServerProcess;
import dev.kindling.cli.Workloads;
import dev.kindling.spark.Settings;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The engines of a run. Each starts when first asked for. The usual ones are kept from suite to
 * suite, because a server takes longer to start and warm than most cases take to measure.
 */
public final class Fleet implements AutoCloseable {
  public static final String STOCK = "stock";
  public static final String KINDLING = "kindling";
  public static final String AVX2 = "kindling, AVX2";
  public static final String COMET = "comet";
  public static final String DUCKDB = "duckdb";

  private static final Set<String> USUAL = Set.of(STOCK, KINDLING, AVX2, COMET);
  private static final String HEAP = "-Xmx4g";
  private static final Duration SETTLE_AFTER_PRIMING = Duration.ofSeconds(5);

  /** How a server differs from the usual one. */
  public interface Setup extends UnaryOperator<ServerProcess.Builder> {}

  private final Path root;
  private final int priming;
  private final Consumer<String> progress;
  private final Map<String, SparkEngine> servers = new LinkedHashMap<>();
  private final Map<String, Peer> peers = new HashMap<>();
  private final Map<String, String> versions = new TreeMap<>();
  private final List<SparkEngine> started = new ArrayList<>();
  private final List<Path> scratch = new ArrayList<>();
  private @Nullable DuckDb duckDb;

  /**
   * No engine has started yet.
   *
   * @param root the project's folder, built
   * @param priming how many small queries each kept server runs first, to warm Spark itself
   */
  public Fleet(Path root, int priming, Consumer<String> progress) {
    this.root = root;
    this.priming = priming;
    this.progress = progress;
  }

  /** What all servers are started with. */
  public static List<String> flags() {
    return Stream.concat(
            Stream.of(HEAP), Workloads.SETTINGS.entrySet().stream().map(Object::toString).sorted())
        .toList();
  }

  public Installation installation() {
    return Installation.at(root.resolve("connect-plugin/target"));
  }

  public SparkEngine stock() throws IOException, InterruptedException {
    return server(STOCK, server -> server);
  }

  public SparkEngine kindling() throws IOException, InterruptedException {
    return server(KINDLING, server -> server);
  }

  /** Whether {@link #avx2} has narrower vectors than the other servers. */
  public static boolean hasAvx512() {
    return Machine.preferredVectorBits() > 256
        && Set.of("amd64", "x86_64").contains(System.getProperty("os.arch"));
  }

  public SparkEngine avx2() throws IOException, InterruptedException {
    return server(AVX2, server -> server.jvmFlags("-XX:UseAVX=2"));
  }

  /** A kept server: stock if its name starts so, and otherwise with Kindling. */
  public SparkEngine server(String name, Setup setup) throws IOException, InterruptedException {
    SparkEngine running = running(name);
    return running != null ? running : keep(fresh(name, setup));
  }

  /** A server that has run nothing. Unless it is given to {@link #keep}, it ends with its case. */
  public SparkEngine fresh(String name, Setup setup) throws IOException, InterruptedException {
    return fresh(name, setup, installation());
  }

  /**
   * A {@link #fresh} server of stock Spark, Comet or Kindling. Only here does Kindling run its
   * made-up queries: elsewhere they would take the processor during another engine's turn.
   */
  public SparkEngine asShipped(String name) throws IOException, InterruptedException {
    if (name.equals(COMET)) {
      started.add(freshComet());
      return started.getLast();
    }
    return start(name, usual -> usual, installation());
  }

  /** A {@link #fresh} server that neither warms the primitives nor picks them. */
  public SparkEngine freshWithoutPrimitives(String name) throws IOException, InterruptedException {
    Installation usual = installation();
    URL ours = NoPrimitivesPlugin.class.getProtectionDomain().getCodeSource().getLocation();
    String classPath = usual.plugin() + File.pathSeparator + Path.of(URI.create(ours.toString()));
    String plugins = NoPrimitivesPlugin.class.getName() + ",dev.kindling.KindlingPlugin";
    return fresh(
        name,
        server -> server.conf("spark.plugins", plugins),
        new Installation(usual.folder(), classPath));
  }

  /** As {@link #freshWithoutPrimitives}, but kept. */
  public SparkEngine withoutPrimitives(String name) throws IOException, InterruptedException {
    SparkEngine running = running(name);
    return running != null ? running : keep(freshWithoutPrimitives(name));
  }

  private SparkEngine fresh(String name, Setup setup, Installation installation)
      throws IOException, InterruptedException {
    return start(
        name, usual -> setup.apply(usual.conf(Settings.WARM_UP_QUERIES, "0")), installation);
  }

  private SparkEngine start(String name, Setup setup, Installation installation)
      throws IOException, InterruptedException {
    progress.accept("  starting " + name);
    boolean kindling = !name.startsWith(STOCK);
    ServerProcess.Builder usual =
        (kindling ? ServerProcess.kindling() : ServerProcess.stock())
            .conf(Workloads.SETTINGS)
            .conf(JaninoCounter.SETTINGS)
            .jvmFlags(HEAP, JaninoCounter.JVM_FLAG);
    ServerProcess process = setup.apply(usual).start(installation);
    started.add(
        new SparkEngine(
            name,
            kindling,
            new SparkEngine.Server(
                process.port(), process.handle(), process::close, process::log)));
    return started.getLast();
  }

  /** Warms a server, and gives it from now on to whoever asks for its name. */
  public SparkEngine keep(SparkEngine engine) {
    stop(engine.name());
    servers.put(engine.name(), engine);
    engine.cache("priming", Workloads.days(100));
    for (int run = 0; run < priming; run++) {
      engine.run(Query.collect(Workloads.dashboard(run % 3, "priming")));
    }
    engine.settle(SETTLE_AFTER_PRIMING);
    return engine;
  }

  public SparkEngine comet() throws IOException, InterruptedException {
    SparkEngine comet = running(COMET);
    if (comet == null) {
      return keep(freshComet());
    }
    noteCometVersion();
    return comet;
  }

  private SparkEngine freshComet() throws IOException, InterruptedException {
    noteCometVersion();
    progress.accept("  starting " + COMET);
    return new SparkEngine(COMET, false, Comet.start(peer(COMET), installation(), HEAP));
  }

  private void noteCometVersion() throws IOException, InterruptedException {
    Peer peer = peer(COMET);
    versions.put(
        COMET,
        "%s on Spark %s and JDK 17"
            .formatted(peer.version("comet-spark"), peer.version("spark-sql_")));
  }

  public DuckDb duckDb() throws IOException, InterruptedException {
    Peer peer = peer(DUCKDB);
    if (duckDb == null) {
      duckDb = DuckDb.open(peer);
    }
    versions.put(DUCKDB, peer.version("duckdb_jdbc"));
    return duckDb;
  }

  /** The version of each peer that this suite has used. */
  public Map<String, String> peerVersions() {
    return Map.copyOf(versions);
  }

  /** A new folder that lasts as long as the servers do. */
  public Path scratchFolder() throws IOException {
    scratch.add(Files.createTempDirectory("kindling-bench"));
    return scratch.getLast();
  }

  /** Ends the servers that are not kept. */
  public void endCase() {
    started.stream().filter(it -> !servers.containsValue(it)).forEach(SparkEngine::close);
    started.clear();
  }

  /** Leaves the usual servers, each with a new session and no tables. */
  public void endSuite() {
    for (String name : List.copyOf(servers.keySet())) {
      SparkEngine engine = running(name);
      if (engine != null && USUAL.contains(name)) {
        engine.reset();
      } else {
        stop(name);
      }
    }
    if (duckDb != null) {
      duckDb.reset();
    }
    versions.clear();
  }

  @Override
  public void close() throws IOException {
    List.copyOf(servers.keySet()).forEach(this::stop);
    if (duckDb != null) {
      duckDb.close();
    }
    for (Path folder : scratch) {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void stop(String name) {
    SparkEngine engine = servers.remove(name);
    if (engine != null) {
      engine.close();
    }
  }

  /** A server that has died fails its case, and the next case gets another. */
  private @Nullable SparkEngine running(String name) {
    SparkEngine engine = servers.get(name);
    return engine != null && engine.isAlive() ? engine : null;
  }

  private Peer peer(String name) throws IOException, InterruptedException {
    Peer peer = peers.get(name);
    if (peer == null) {
      progress.accept("  asking Maven for " + name);
      peer = Peer.fetch(root, name);
      peers.put(name, peer);
    }
    return peer;
  }
}
