package dev.kindling.spark;

import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContextImpl;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.memory.TaskMemoryManager;
import scala.math.BigDecimal;

/** Contexts for work that runs as a task does, but that the scheduler does not know. */
public final class TaskContexts {
  /** The memory manager tells tasks apart by their numbers, and Spark's own are not negative. */
  private static final AtomicLong LAST_ID = new AtomicLong(-1L << 32);

  private TaskContexts() {}

  /** The context of a stage's only task, on one core. */
  public static TaskContext standalone(SparkEnv env, Properties properties) {
    long id = LAST_ID.decrementAndGet();
    TaskMemoryManager memory = new TaskMemoryManager(env.memoryManager(), id);
    // The releases' constructors differ in the type of this one argument.
    Object cpus = SparkRelease.CURRENT == SparkRelease.V4_2 ? (Object) 1 : BigDecimal.decimal(1L);
    try {
      return (TaskContext)
          TaskContextImpl.class.getConstructors()[0].newInstance(
              0,
              0,
              0,
              id,
              0,
              1,
              memory,
              properties,
              env.metricsSystem(),
              TaskMetrics.empty(),
              cpus,
              Scala.map(Map.of()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot make a task's context", e);
    }
  }
}
