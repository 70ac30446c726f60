package dev.kindling;

import dev.kindling.bridge.RowReader;
import dev.kindling.bridge.RowWriter;
import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Obstacle;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.operator.aggregate.AggregateRehearsal;
import dev.kindling.spark.Settings;
import dev.kindling.status.Gauges;
import dev.kindling.status.Reporter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext$;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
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
    engine.rehearse(List.of(AggregateRehearsal::play, Executor::rehearseRows));
    // In local mode this is the driver's JVM, which has done the rest.
    if (!context.executorID().equals(SparkContext$.MODULE$.DRIVER_IDENTIFIER())) {
      Obstacle.find().ifPresent(Executor::warn);
      Gauges.register(context.metricRegistry(), Reporter::stats);
      Reporter.start(context);
    }
  }

  private static void rehearseRows(Batch batch) {
    List<DataType> types =
        List.of(
            DataTypes.LongType, DataTypes.IntegerType, DataTypes.StringType, DataTypes.StringType);
    var _ = RowReader.batches(RowWriter.rows(BatchIterator.over(batch), types), types).next();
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
