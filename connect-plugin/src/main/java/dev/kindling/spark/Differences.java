package dev.kindling.spark;

import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.physical.KeyedPartitioning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Where Spark 4.3 behaves otherwise than 4.2 in what Kindling replaces. */
public final class Differences {
  private static final boolean ON_4_2 = SparkRelease.CURRENT == SparkRelease.V4_2;

  private static final String SPLIT_CONDITION = "spark.sql.join.splitStreamedSideJoinCondition";
  private static final String BROADCAST_PROJECTION =
      "spark.sql.optimizer.dynamicPartitionPruning.broadcastProjection.enabled";
  private static final String ARCHIVES = "spark.sql.files.archive.reader.enabled";
  private static final String NANOSECONDS = "spark.sql.timestampNanosTypes.enabled";

  private Differences() {}

  /** Why an operator must stay in Spark: it uses a feature that Kindling's operator lacks. */
  public static @Nullable String obstacleIn(SparkPlan node, SQLConf conf) {
    if (isOn(NANOSECONDS, conf) && usesNanoseconds(node)) {
      return "no vector holds a timestamp in nanoseconds";
    }
    return switch (node) {
      case ShuffleExchangeExec exchange when BaseExchange.isPipelined(exchange) ->
          "the shuffle is pipelined";
      // Its partitions are appended, although they have a partitioning.
      case UnionExec union when union.outputPartitioning() instanceof KeyedPartitioning ->
          "the union follows its tables' storage partitions";
      // A part of the condition is then evaluated, and may raise, for a row with no match.
      case BaseJoinExec join
          when join.condition().isDefined()
              && !(join.joinType() instanceof InnerLike)
              && isOn(SPLIT_CONDITION, conf) ->
          SPLIT_CONDITION + " is on";
      // Pruning then reads whole rows from the broadcast, in Spark's format.
      case BroadcastExchangeExec _ when isOn(BROADCAST_PROJECTION, conf) ->
          BROADCAST_PROJECTION + " is on";
      case FileSourceScanExec _ when readsArchives(conf) -> ARCHIVES + " is on";
      default -> null;
    };
  }

  /** Whether {@code ceil} or {@code floor} raises for a double that no long can hold. */
  public static boolean raisesOnOverflow(Expression ceilOrFloor) {
    return !ON_4_2 && ceilOrFloor.productElement(1).equals(true);
  }

  /**
   * Whether {@code date_trunc} to a week or more keeps its argument's offset, where the clocks pass
   * that midnight twice. Otherwise it gives the first midnight.
   */
  public static boolean truncationKeepsOffset() {
    return !ON_4_2;
  }

  /**
   * Whether a merge of two buffers of moments, of which one has no rows, gives the other's mean.
   * Otherwise it computes the mean again, which may round or overflow.
   */
  public static boolean skipsEmptyMoments() {
    return !ON_4_2;
  }

  /** Whether a file of a scan may be an archive of many. */
  public static boolean readsArchives(SQLConf conf) {
    return isOn(ARCHIVES, conf);
  }

  /** Whether the server's sessions may have timestamps in nanoseconds, which no vector holds. */
  public static boolean hasNanosecondTypes(SparkConf conf) {
    return !ON_4_2 && conf.getBoolean(NANOSECONDS, false);
  }

  /** Sets what Spark's Parquet reader looks up of the session since 4.3. */
  public static void describeForParquet(SQLConf conf, Configuration hadoop) {
    if (!ON_4_2) {
      hadoop.setBoolean(NANOSECONDS, isOn(NANOSECONDS, conf));
    }
  }

  private static boolean usesNanoseconds(SparkPlan node) {
    return node.children().exists(child -> hasNanoseconds(child.schema()))
        || node.expressions().exists(root -> root.exists(Differences::givesNanoseconds));
  }

  /** Some expressions, such as a window's frame, have no type, but all of those are unevaluable. */
  private static boolean givesNanoseconds(Expression expression) {
    return !(expression instanceof Unevaluable) && hasNanoseconds(expression.dataType());
  }

  private static boolean hasNanoseconds(DataType type) {
    return type.existsRecursively(part -> part.getClass().getName().endsWith("NanosType"));
  }

  private static boolean isOn(String setting, SQLConf conf) {
    return !ON_4_2 && Boolean.parseBoolean(conf.getConfString(setting, "false").strip());
  }
}
