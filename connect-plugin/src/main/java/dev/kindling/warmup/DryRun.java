package dev.kindling.warmup;

import dev.kindling.exec.ArrowConversion;
import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.LocalTask;
import dev.kindling.exec.Tasks;
import dev.kindling.operator.OperatorRules;
import dev.kindling.source.parquet.ParquetRule;
import dev.kindling.spark.Scala;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.FormattedMode$;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.Tuple2;
import scala.collection.Iterator;

/**
 * Takes a query through all that Spark does for one, except its scheduler: that tells listeners of
 * each job, and may ask for executors. So the part before the first shuffle runs on this thread.
 */
final class DryRun {
  private final SparkSession session;
  private final Runnable awaitIdle;

  /** {@code awaitIdle} is called between the steps, so that a real query waits for one at most. */
  DryRun(SparkSession session, Runnable awaitIdle) {
    this.session = session;
    this.awaitIdle = awaitIdle;
  }

  void of(String sql) throws ParseException {
    awaitIdle.run();
    var parsed = session.sessionState().sqlParser().parsePlan(sql);
    QueryExecution query = session.sessionState().executePlan(parsed, CommandExecutionMode.ALL());
    // Unlike assertAnalyzed, this reports no error to listeners.
    var _ = query.analyzed().canonicalized();
    awaitIdle.run();
    query.assertOptimized();
    awaitIdle.run();
    // What Spark makes for the listeners at the start of an execution.
    var _ = query.explainString(FormattedMode$.MODULE$);
    var _ = SparkPlanInfo.fromSparkPlan(query.executedPlan());
    awaitIdle.run();
    SparkPlan stage =
        ParquetRule.rewrite(OperatorRules.PLANNER.predict(firstStage(query.sparkPlan())));
    // Spark's own operators would compile classes.
    if (stage instanceof KindlingExec
        && !stage.exists(node -> node.children().nonEmpty() && !(node instanceof KindlingExec))) {
      run(stage);
    }
  }

  /** The operators over the first table, as far up as none of them needs another job. */
  private static SparkPlan firstStage(SparkPlan plan) {
    return plan.exists(DryRun::mayNeedJob) ? firstStage(plan.children().head()) : plan;
  }

  private static boolean mayNeedJob(SparkPlan node) {
    return !(node.children().isEmpty()
        || node instanceof ProjectExec
        || node instanceof FilterExec
        || node instanceof HashAggregateExec);
  }

  private void run(SparkPlan stage) {
    SparkContext spark = session.sparkContext();
    SQLConf conf = session.sessionState().conf();
    var conversion =
        new ArrowConversion(
            stage.schema(),
            conf.arrowMaxRecordsPerBatch(),
            0,
            conf.sessionLocalTimeZone(),
            false,
            false);
    RDD<Object> result =
        Tasks.mapPartitions(
            KindlingExec.batches(stage),
            batches -> conversion.apply(batches).map(Tuple2::_1),
            Object.class);
    // A task gets its code through the serializer, and a fresh copy of it.
    var _ = result.partitions();
    SerializerInstance serializer = spark.env().closureSerializer().newInstance();
    var tag = Scala.tag(Object.class);
    var _ = serializer.deserialize(serializer.serialize(result, tag), tag);
    // Where executors are other JVMs, the driver runs no task.
    if (spark.isLocal()) {
      awaitIdle.run();
      var _ = LocalTask.run(spark, result, Iterator::size);
    }
  }
}
