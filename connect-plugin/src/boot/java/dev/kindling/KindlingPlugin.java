package dev.kindling;

import java.util.Optional;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.NullMarked;

/**
 * The class to name in {@code spark.plugins}. It is compiled for Java 17, and loads the rest of
 * Kindling only where that can run.
 */
@NullMarked
public final class KindlingPlugin implements SparkPlugin {
  @Override
  public DriverPlugin driverPlugin() {
    Optional<Unfit> unfit = Unfit.here();
    return unfit.isPresent() ? unfit.get().driver() : new Driver();
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    Optional<Unfit> unfit = Unfit.here();
    return unfit.isPresent() ? unfit.get().executor() : new Executor();
  }
}
