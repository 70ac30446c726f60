package dev.kindling.spark;

import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * The mode of one query, which overrides its session's. It is a local property of the query's
 * thread: Spark hands those on to the threads and tasks that work for the query, and the session's
 * other queries, even concurrent ones, never see them.
 */
public final class QueryMode {
  private static final String PROPERTY = "kindling.query.mode";

  private QueryMode() {}

  /** The mode of the query that this thread works for, or null if it follows its session. */
  static @Nullable Mode current() {
    TaskContext task = TaskContext.get();
    String name = task == null ? onThread() : task.getLocalProperty(PROPERTY);
    return name == null ? null : Mode.valueOf(name);
  }

  /** Sets the mode for good, on a thread that ends with its query. */
  public static void set(@Nullable Mode mode) {
    SparkContext spark = SparkContext$.MODULE$.getActive().get();
    spark.setLocalProperty(PROPERTY, mode == null ? null : mode.name());
  }

  /** Sets the mode until the scope is closed. Threads started meanwhile keep it. */
  public static Scope enter(@Nullable Mode mode) {
    Scope scope = new Scope(current());
    set(mode);
    return scope;
  }

  private static @Nullable String onThread() {
    SparkContext spark = Scala.orNull(SparkContext$.MODULE$.getActive());
    return spark == null ? null : spark.getLocalProperty(PROPERTY);
  }

  /** Restores the earlier mode when it is closed. */
  public record Scope(@Nullable Mode earlier) implements AutoCloseable {
    @Override
    public void close() {
      set(earlier);
    }
  }
}
