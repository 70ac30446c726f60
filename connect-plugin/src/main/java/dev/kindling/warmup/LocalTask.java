package dev.kindling.warmup;

import dev.kindling.spark.Scala;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.TaskContextImpl;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.memory.TaskMemoryManager;
import org.apache.spark.rdd.RDD;
import scala.Option;
import scala.collection.Iterator;

/** Computes an RDD on this thread, as if it were one task. */
final class LocalTask {
  private LocalTask() {}

  static <T, R> R run(SparkContext spark, RDD<T> rdd, Function<Iterator<T>, R> consume) {
    TaskContextImpl task =
        new TaskContextImpl(
            0,
            0,
            0,
            -1,
            0,
            1,
            new TaskMemoryManager(spark.env().memoryManager(), -1),
            new Properties(),
            spark.env().metricsSystem(),
            TaskMetrics.empty(),
            1,
            Scala.map(Map.of()));
    TaskContext$.MODULE$.setTaskContext(task);
    try {
      return consume.apply(
          Scala.seq(List.of(rdd.partitions()))
              .iterator()
              .flatMap(each -> rdd.iterator(each, task)));
    } finally {
      task.markTaskCompleted(Option.empty());
      TaskContext$.MODULE$.unset();
    }
  }
}
