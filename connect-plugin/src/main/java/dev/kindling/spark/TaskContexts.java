package dev.kindling.spark;

import java.lang.reflect.Constructor;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContextImpl;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.memory.TaskMemoryManager;
import org.apache.spark.metrics.MetricsSystem;
import scala.math.BigDecimal;

/** Contexts for work that runs as a task does, but that the scheduler does not know. */
public final class TaskContexts {
  /** The memory manager tells tasks apart by their numbers, and Spark's own are not negative. */
  private static final AtomicLong LAST_ID = new AtomicLong(-1L << 32);

  /** The releases' constructors differ in the type of this one argument. */
  private static final Class<?> CPUS =
      SparkRelease.CURRENT == SparkRelease.V4_2 ? int.class : BigDecimal.class;

  private static final Constructor<TaskContextImpl> CONSTRUCTOR = constructor();

  private TaskContexts() {}

  private static Constructor<TaskContextImpl> constructor() {
    try {
      return TaskContextImpl.class.getConstructor(
          int.class,
          int.class,
          int.class,
          long.class,
          int.class,
          int.class,
          TaskMemoryManager.class,
          Properties.class,
          MetricsSystem.class,
          TaskMetrics.class,
          CPUS,
          scala.collection.immutable.Map.class);
    } catch (NoSuchMethodException e) {
      throw new LinkageError("TaskContextImpl has another constructor", e);
    }
  }

  /** The context of a stage's only task, on one core. */
  public static TaskContext standalone(SparkEnv env, Properties properties) {
    long id = LAST_ID.decrementAndGet();
    TaskMemoryManager memory = new TaskMemoryManager(env.memoryManager(), id);
    Object cpus = CPUS == int.class ? (Object) 1 : BigDecimal.decimal(1L);
    try {
      return CONSTRUCTOR.newInstance(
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
