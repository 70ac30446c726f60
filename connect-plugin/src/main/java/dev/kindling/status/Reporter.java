package dev.kindling.status;

import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Obstacle;
import dev.kindling.kernels.Warnings;
import dev.kindling.source.parquet.ParquetReads;
import dev.kindling.source.text.TextReads;
import dev.kindling.spark.Scala;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.metrics.source.CodegenMetrics;
import org.apache.spark.rpc.IsolatedThreadSafeRpcEndpoint;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import scala.PartialFunction;
import scala.runtime.BoxedUnit;

/**
 * Answers the driver's questions about an executor's engine, so that tasks send nothing.
 *
 * <p>Messages hold no class of Kindling's: Spark reads them with a loader that may not see a jar
 * given by {@code --jars}.
 */
public final class Reporter implements IsolatedThreadSafeRpcEndpoint {
  static final String STATS = "stats";
  static final String SHAPES = "shapes";
  static final String JANINO_CLASSES = "janino_classes";

  private final RpcEnv rpc;

  private Reporter(RpcEnv rpc) {
    this.rpc = rpc;
  }

  /** Starts answering, and sends the driver what {@link Cluster#admit} reads. */
  public static void start(PluginContext context) {
    RpcEnv rpc = SparkEnv.get().rpcEnv();
    RpcEndpointRef self = rpc.setupEndpoint("kindling-status", new Reporter(rpc));
    try {
      context.send(List.of(context.executorID(), self, obstacle()));
    } catch (IOException e) {
      Warnings.once("Kindling's status will leave this executor out", e);
    }
  }

  /** The counters of this JVM. */
  public static Map<String, Long> stats() {
    Map<String, Long> stats = new LinkedHashMap<>(Engine.shared().stats());
    stats.put(JANINO_CLASSES, janinoClasses());
    stats.putAll(ParquetReads.stats());
    stats.putAll(TextReads.stats());
    return stats;
  }

  static long janinoClasses() {
    return CodegenMetrics.METRIC_COMPILATION_TIME().getCount();
  }

  static List<ShapeStatus> shapes() {
    return Engine.shared().shapes().stream().map(ShapeStatus::of).toList();
  }

  /** Empty if kernels can warm here. */
  static String obstacle() {
    return Obstacle.find().map(Obstacle::toString).orElse("");
  }

  @Override
  public RpcEnv rpcEnv() {
    return rpc;
  }

  @Override
  public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext call) {
    return Scala.handler(
        question ->
            call.reply(
                question.equals(STATS)
                    ? stats()
                    : shapes().stream().map(ShapeStatus::toMessage).toList()));
  }
}
