package dev.kindling.operations;

import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;

/** Listed before Kindling's plugin, it keeps executors from warming the primitives. */
public final class ColdExecutors implements SparkPlugin {
  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  /** By reflection, because Kindling comes by {@code --jars}, in a loader below this class's. */
  @Override
  public ExecutorPlugin executorPlugin() {
    try {
      Class<?> engine =
          Thread.currentThread().getContextClassLoader().loadClass("dev.kindling.kernels.Engine");
      Object shared = engine.getMethod("shared").invoke(null);
      engine.getMethod("setUsesPrimitives", boolean.class).invoke(shared, false);
      return null;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot reach Kindling's engine", e);
    }
  }
}
