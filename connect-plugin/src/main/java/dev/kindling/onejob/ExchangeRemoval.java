package dev.kindling.onejob;

import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.KindlingPlan;
import dev.kindling.operator.broadcast.KindlingBroadcastExchange;
import dev.kindling.operator.exchange.KindlingShuffleExchange;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.jspecify.annotations.Nullable;

/** Rewrites a plan that is wholly Kindling's, so that one task can run it. */
final class ExchangeRemoval {
  /** {@code single} says that it has one partition, which Spark's operators do not always know. */
  private record Rewritten(SparkPlan plan, boolean single) {
    SparkPlan gathered() {
      return single ? plan : gather(plan);
    }
  }

  private ExchangeRemoval() {}

  /** Null if an operator is Spark's, or counts on a table's own partitions to match a shuffle's. */
  static @Nullable SparkPlan inOneTask(SparkPlan columns) {
    Rewritten rewritten = rewrite(columns);
    return rewritten == null ? null : rewritten.gathered();
  }

  /** For a plan that {@link Eligibility#endsOnDriver}. Null unless Kindling has all of its end. */
  static @Nullable SparkPlan onDriver(SparkPlan columns) {
    if (columns instanceof KindlingShuffleExchange shuffle) {
      return new KindlingExec(new DriverGatherOperator(), List.of(shuffle.child()));
    }
    SparkPlan below = columns instanceof KindlingExec ? onDriver(columns.children().head()) : null;
    return below == null ? null : Catalyst.withChildren(columns, List.of(below));
  }

  private static @Nullable Rewritten rewrite(SparkPlan node) {
    if (node.children().isEmpty()) {
      return new Rewritten(node, node.outputPartitioning() instanceof SinglePartition$);
    }
    if (!(node instanceof KindlingPlan)) {
      return null;
    }
    List<Rewritten> inputs = new ArrayList<>();
    for (SparkPlan child : Scala.list(node.children())) {
      Rewritten input = rewrite(child);
      if (input == null) {
        return null;
      }
      inputs.add(input);
    }
    return switch (node) {
      case KindlingShuffleExchange _ -> new Rewritten(inputs.getFirst().gathered(), true);
      case KindlingBroadcastExchange broadcast ->
          new Rewritten(broadcast.withinTask(inputs.getFirst().plan()), true);
      case KindlingExec own -> over(own, inputs);
      default -> null;
    };
  }

  private static @Nullable Rewritten over(KindlingExec node, List<Rewritten> inputs) {
    SparkPlan spark = node.asSpark();
    if (spark instanceof TakeOrderedAndProjectExec) {
      // It has a shuffle inside, for an input with several partitions.
      return new Rewritten(
          Catalyst.withChildren(node, List.of(inputs.getFirst().gathered())), true);
    }
    boolean single = inputs.stream().allMatch(Rewritten::single);
    boolean pairsPartitions =
        spark instanceof ShuffledJoin
            || (spark instanceof UnionExec
                && !(spark.outputPartitioning() instanceof UnknownPartitioning));
    if (pairsPartitions && !single && node.exists(KindlingShuffleExchange.class::isInstance)) {
      return null;
    }
    SparkPlan plan = Catalyst.withChildren(node, inputs.stream().map(Rewritten::plan).toList());
    if (spark instanceof UnionExec) {
      // Whether it still merges its inputs' partitions depends on what they now claim.
      return pairsPartitions && single
          ? new Rewritten(gather(plan), true)
          : new Rewritten(plan, false);
    }
    return new Rewritten(plan, single);
  }

  private static SparkPlan gather(SparkPlan plan) {
    return new KindlingExec(new GatherOperator(), List.of(plan));
  }
}
