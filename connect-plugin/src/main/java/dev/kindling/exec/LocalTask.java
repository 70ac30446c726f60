package dev.kindling.exec;

import dev.kindling.spark.Scala;
import dev.kindling.spark.TaskContexts;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.collection.Iterator;

/** Computes an RDD on this thread, as if it were one task. */
public final class LocalTask {
  private LocalTask() {}

  public static <T, R> R run(SparkContext spark, RDD<T> rdd, Function<Iterator<T>, R> consume) {
    // A task reads the session's settings from its properties.
    Properties properties = new Properties();
    properties.putAll(spark.getLocalProperties());
    SQLConf.get().getAllConfs().foreachEntry(properties::put);
    TaskContext task = TaskContexts.standalone(spark.env(), properties);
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
