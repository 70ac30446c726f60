package dev.kindling.spark;

import java.util.Map;
import java.util.Properties;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContextImpl;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.memory.TaskMemoryManager;
import scala.math.BigDecimal;

/** Contexts for work that runs as a task does, but that the scheduler does not know. */
public final class TaskContexts {
  private TaskContexts() {}

  /** The context of a stage's only task, on one core. */
  public static TaskContext standalone(SparkEnv env) {
    TaskMemoryManager memory = new TaskMemoryManager(env.memoryManager(), -1);
    // The releases' constructors differ in the type of this one argument.
    Object cpus = SparkRelease.CURRENT == SparkRelease.V4_2 ? (Object) 1 : BigDecimal.decimal(1L);
    try {
      return (TaskContext)
          TaskContextImpl.class.getConstructors()[0].newInstance(
              0,
              0,
              0,
              -1L,
              0,
              1,
              memory,
              new Properties(),
              env.metricsSystem(),
              TaskMetrics.empty(),
              cpus,
              Scala.map(Map.of()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot make a task's context", e);
    }
  }
}
