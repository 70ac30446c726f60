package dev.kindling.bench.engines;

import dev.kindling.kernels.Engine;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/** Listed before Kindling's plugin, it makes a shape go from Spark's code straight to its class. */
public final class NoPrimitivesPlugin implements SparkPlugin {
  @Override
  public @Nullable DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public @Nullable ExecutorPlugin executorPlugin() {
    Engine.shared().setUsesPrimitives(false);
    return null;
  }
}
