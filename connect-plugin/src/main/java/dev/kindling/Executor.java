package dev.kindling;

import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Obstacle;
import dev.kindling.status.Gauges;
import dev.kindling.status.Reporter;
import dev.kindling.support.Settings;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.SparkContext$;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.slf4j.LoggerFactory;

/** Starts the warming in each JVM that runs tasks, and tells it when tasks are running. */
final class Executor implements ExecutorPlugin {
  private final Engine engine = Engine.shared();

  @Override
  public void init(PluginContext context, Map<String, String> fromDriver) {
    if (!fromDriver.containsKey(Driver.INSTALLED)) {
      return;
    }
    String folder = context.conf().get(Settings.SHAPES_DIR, "");
    engine.start(folder.isBlank() ? null : Path.of(folder));
    // In local mode this is the driver's JVM, which has done the rest.
    if (!context.executorID().equals(SparkContext$.MODULE$.DRIVER_IDENTIFIER())) {
      Obstacle.find().ifPresent(Executor::warn);
      Gauges.register(context.metricRegistry(), Reporter::stats);
      Reporter.start(context);
    }
  }

  private static void warn(Obstacle obstacle) {
    LoggerFactory.getLogger(Executor.class)
        .warn("Kindling warms no kernels in this executor, because {}.", obstacle);
  }

  @Override
  public void onTaskStart() {
    engine.activity().begin();
  }

  @Override
  public void onTaskSucceeded() {
    engine.activity().end();
  }

  @Override
  public void onTaskFailed(TaskFailedReason reason) {
    engine.activity().end();
  }
}
