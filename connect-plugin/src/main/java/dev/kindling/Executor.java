package dev.kindling;

import dev.kindling.kernels.Engine;
import dev.kindling.support.Settings;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;

/** Starts the warming in each JVM that runs tasks, and tells it when tasks are running. */
final class Executor implements ExecutorPlugin {
  private final Engine engine = Engine.shared();

  @Override
  public void init(PluginContext context, Map<String, String> fromDriver) {
    String folder = context.conf().get(Settings.SHAPES_DIR, "");
    engine.start(folder.isBlank() ? null : Path.of(folder));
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
