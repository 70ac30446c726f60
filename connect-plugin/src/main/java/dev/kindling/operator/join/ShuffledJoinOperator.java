package dev.kindling.operator.join;

import dev.kindling.exec.Execution;
import dev.kindling.exec.Operator;
import dev.kindling.exec.Tasks;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** A join that builds a table in each task: of a shuffle's partition, a bucket, or any other. */
final class ShuffledJoinOperator implements Operator {
  private final SparkPlan spark;
  private final JoinPlan plan;

  /** Null if each task finds out which side is smaller. */
  private final @Nullable Side build;

  /** Whether the streamed side's order is kept. */
  private final boolean inOrder;

  ShuffledJoinOperator(
      BaseJoinExec join, RuleContext context, @Nullable Side build, boolean inOrder) {
    spark = (SparkPlan) join;
    plan = new JoinPlan(join, context, _ -> null);
    this.build = build;
    this.inOrder = inOrder;
  }

  @Override
  public String name() {
    if (spark instanceof ShuffledJoin join) {
      return join.isSkewJoin() ? "KindlingShuffledHashJoin(skew=true)" : "KindlingShuffledHashJoin";
    }
    return "KindlingCartesianProduct";
  }

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return Catalyst.withChildren(spark, children);
  }

  @Override
  public boolean keepsOrder() {
    return inOrder;
  }

  @Override
  public List<BatchProcessor> processors() {
    return plan.processors();
  }

  @Override
  public Map<String, SQLMetric> metrics(SparkContext context) {
    return JoinPlan.metrics(context);
  }

  @Override
  public RDD<Batch> execute(Execution execution) {
    Task task =
        new Task(
            plan.bind(execution),
            plan.bind(execution, Side.LEFT),
            plan.bind(execution, Side.RIGHT),
            build,
            inOrder,
            spark instanceof SortMergeJoinExec,
            plan.coalesces(),
            execution.metric(JoinPlan.SPLITS));
    return spark instanceof ShuffledJoin
        ? Tasks.zip(execution.input(0), execution.input(1), task)
        : PartitionPairs.zip(execution.input(0), execution.input(1), task);
  }

  /** {@code merges} says that it stands for a sort-merge join, and so must read as one does. */
  private record Task(
      JoinSpec spec,
      JoinPlan.Input leftInput,
      JoinPlan.Input rightInput,
      @Nullable Side build,
      boolean inOrder,
      boolean merges,
      boolean coalesces,
      SQLMetric splits)
      implements Tasks.Zip {

    @Override
    public BatchIterator open(BatchIterator left, BatchIterator right) {
      BatchIterator output =
          Batches.deferred(() -> merges ? joinAsMerge(left, right) : join(left, right));
      return coalesces ? output.coalesced() : output;
    }

    /** A merge does not touch its other side until its streamed side has given a row. */
    private BatchIterator joinAsMerge(BatchIterator left, BatchIterator right) {
      if (spec.kind() == JoinKind.FULL_OUTER) {
        return join(left, right);
      }
      Side streamed = spec.kind().streamedBySortMerge();
      BatchIterator input = streamed.pick(left, right);
      Batch first = input.next();
      if (first == null) {
        return Batches.NONE;
      }
      BatchIterator all = Batches.concat(BatchIterator.over(first), input);
      return streamed == Side.LEFT ? join(all, right) : join(left, all);
    }

    private BatchIterator join(BatchIterator allLeft, BatchIterator allRight) {
      BatchIterator left = leftInput.filtered(allLeft, null);
      BatchIterator right = rightInput.filtered(allRight, null);
      SpillingJoin join = new SpillingJoin(spec, splits);
      if (build == null) {
        return join.joinOnSmaller(leftInput.withKeys(left), rightInput.withKeys(right));
      }
      StoredRows built =
          join.store(build, build.pick(leftInput, rightInput).withKeys(build.pick(left, right)));
      BatchIterator streamed = build.pick(right, left);
      BatchIterator trivial = built.rows() == 0 ? spec.withEmpty(build, streamed) : null;
      if (trivial != null) {
        return trivial;
      }
      return join.join(build, built, build.pick(rightInput, leftInput).withKeys(streamed), inOrder);
    }
  }
}
