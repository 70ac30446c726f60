package dev.kindling.status;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcTimeout;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import scala.concurrent.duration.FiniteDuration;
import scala.jdk.javaapi.FutureConverters;

/** The driver's view of the engines that run tasks: the executors', or in local mode its own. */
public final class Cluster {
  /**
   * One executor.
   *
   * @param obstacle why no kernel can warm there, or empty
   * @param answered false if it was silent, and the stats are its last known ones
   */
  public record Member(String id, String obstacle, boolean answered, Map<String, Long> stats) {}

  /** All executors are asked at once, so this is the longest that a reading takes. */
  private static final RpcTimeout PATIENCE =
      new RpcTimeout(FiniteDuration.apply(3, TimeUnit.SECONDS), "Kindling's status");

  /** Without the plugin, as when only its extensions are installed, there is just this JVM. */
  private static volatile Cluster current = new Cluster(true);

  private final boolean local;
  private final Map<String, Remote> remotes = new ConcurrentHashMap<>();

  /** What executors that have left had counted when they were last asked. */
  private final Map<String, Long> departed = new HashMap<>();

  private Cluster(boolean local) {
    this.local = local;
  }

  /** Begins to follow the executors of a new Spark context. */
  public static Cluster start(SparkContext spark) {
    Cluster cluster = new Cluster(spark.isLocal());
    spark
        .listenerBus()
        .addToStatusQueue(
            new SparkListener() {
              @Override
              public void onExecutorRemoved(SparkListenerExecutorRemoved event) {
                cluster.dismiss(event.executorId());
              }
            });
    current = cluster;
    return cluster;
  }

  public static Cluster current() {
    return current;
  }

  /** Takes the message of {@link Reporter#start}. */
  public void admit(Object message) {
    List<?> fields = (List<?>) message;
    var remote =
        new Remote((String) fields.get(0), (RpcEndpointRef) fields.get(1), (String) fields.get(2));
    remotes.put(remote.id, remote);
    if (!remote.obstacle.isEmpty()) {
      LoggerFactory.getLogger(Cluster.class)
          .warn(
              "Kindling warms no kernels in executor {}, because {}.", remote.id, remote.obstacle);
    }
  }

  public List<Member> members() {
    if (local) {
      String id = SparkContext$.MODULE$.DRIVER_IDENTIFIER();
      return List.of(new Member(id, Reporter.obstacle(), true, Reporter.stats()));
    }
    return fromEach(Remote::member);
  }

  /** The counters of all executors together. */
  public Map<String, Long> stats() {
    return total(members());
  }

  private synchronized Map<String, Long> total(List<Member> members) {
    // One that has left since the reading is among the departed already.
    List<Member> present =
        members.stream().filter(member -> local || remotes.containsKey(member.id())).toList();
    Map<String, Long> stats = Totals.of(present, departed);
    if (!local) {
      stats.merge(Reporter.JANINO_CLASSES, Reporter.janinoClasses(), Long::sum);
    }
    return stats;
  }

  /** Each shape once, the most used first. */
  public List<ShapeStatus> shapes() {
    Map<String, ShapeStatus> byHash = new LinkedHashMap<>();
    for (var shapes : local ? List.of(Reporter.shapes()) : fromEach(Remote::shapes)) {
      shapes.forEach(shape -> byHash.merge(shape.hash(), shape, ShapeStatus::plus));
    }
    return byHash.values().stream().sorted(comparingLong(ShapeStatus::rows).reversed()).toList();
  }

  private synchronized void dismiss(String id) {
    Remote gone = remotes.remove(id);
    if (gone != null) {
      Totals.addCounts(gone.lastStats, departed);
    }
  }

  private <T> List<T> fromEach(Function<Remote, CompletableFuture<T>> question) {
    List<CompletableFuture<T>> answers = new ArrayList<>();
    remotes.values().stream()
        .sorted(
            comparingInt((Remote remote) -> remote.id.length()).thenComparing(remote -> remote.id))
        .forEach(remote -> answers.add(question.apply(remote)));
    return answers.stream().map(CompletableFuture::join).toList();
  }

  private static final class Remote {
    final String id;
    final String obstacle;
    private final RpcEndpointRef endpoint;
    volatile Map<String, Long> lastStats = Map.of();

    Remote(String id, RpcEndpointRef endpoint, String obstacle) {
      this.id = id;
      this.endpoint = endpoint;
      this.obstacle = obstacle;
    }

    CompletableFuture<Member> member() {
      return ask(Reporter.STATS).handle((answer, _) -> member(answer));
    }

    @SuppressWarnings("unchecked") // It is Reporter.stats().
    private Member member(@Nullable Object answer) {
      if (answer != null) {
        lastStats = (Map<String, Long>) answer;
      }
      return new Member(id, obstacle, answer != null, lastStats);
    }

    CompletableFuture<List<ShapeStatus>> shapes() {
      return ask(Reporter.SHAPES)
          .handle(
              (answer, _) ->
                  ((List<?>) Objects.requireNonNullElse(answer, List.of()))
                      .stream().map(shape -> ShapeStatus.fromMessage((List<?>) shape)).toList());
    }

    private CompletableFuture<Object> ask(String question) {
      return FutureConverters.asJava(endpoint.ask(question, PATIENCE, Scala.tag(Object.class)))
          .toCompletableFuture();
    }
  }
}
