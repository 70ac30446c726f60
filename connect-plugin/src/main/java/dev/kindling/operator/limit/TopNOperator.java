package dev.kindling.operator.limit;

import dev.kindling.bridge.ValueTypes;
import dev.kindling.exec.CollectingOperator;
import dev.kindling.exec.Execution;
import dev.kindling.exec.Tasks;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchCodec;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.operator.exchange.SinglePartitionShuffle;
import dev.kindling.operator.sort.SortSpec;
import dev.kindling.operator.sort.Sorter;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.collection.Iterator;

/**
 * The first rows in an order, projected. Each partition finds its own, and one task finds the first
 * of those; or the driver does, if it is collecting them.
 */
final class TopNOperator implements CollectingOperator {
  private final TakeOrderedAndProjectExec spark;
  private final SortSpec order;
  private final BatchProcessor projection;

  TopNOperator(TakeOrderedAndProjectExec spark, RuleContext context) {
    this.spark = spark;
    List<Attribute> input = Scala.list(spark.child().output());
    order = new SortSpec(input, Scala.list(spark.sortOrder()), context);
    projection =
        context.projection(
            input, Scala.list(spark.projectList()).stream().map(Expression.class::cast).toList());
  }

  @Override
  public String name() {
    return "KindlingTakeOrderedAndProject";
  }

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return Catalyst.withChildren(spark, children);
  }

  @Override
  public List<BatchProcessor> processors() {
    return List.of(order.processor(), projection);
  }

  @Override
  public Map<String, SQLMetric> metrics(SparkContext context) {
    return SinglePartitionShuffle.metrics(context);
  }

  @Override
  public RDD<Batch> execute(Execution execution) {
    Sorter sorter = order.bind(execution);
    RDD<Batch> rows = execution.input(0);
    if (rows.getNumPartitions() != 1) {
      rows = SinglePartitionShuffle.of(Tasks.map(rows, partial(sorter, execution)), execution);
    }
    return Tasks.map(rows, last(sorter, execution));
  }

  @Override
  public BatchIterator collect(Execution execution) {
    Sorter sorter = order.bind(execution);
    RDD<Batch> best = Tasks.map(execution.input(0), partial(sorter, execution));
    byte[][] encoded = (byte[][]) Tasks.mapPartitions(best, new Encode(), byte[].class).collect();
    List<ValueType> types = ValueTypes.of(Scala.list(spark.child().output()));
    Deque<byte[]> unread = new ArrayDeque<>(Arrays.asList(encoded));
    return last(sorter, execution)
        .open(() -> unread.isEmpty() ? null : BatchCodec.decode(unread.removeFirst(), types));
  }

  private Tasks.Stage partial(Sorter sorter, Execution execution) {
    return SortOrder.orderingSatisfies(execution.child(0).outputOrdering(), spark.sortOrder())
        ? new LimitStage(0, spark.limit())
        : new Partial(sorter, spark.limit());
  }

  private Tasks.Stage last(Sorter sorter, Execution execution) {
    return new Final(sorter, spark.offset(), spark.limit(), execution.bind(projection));
  }

  private record Partial(Sorter sorter, int limit) implements Tasks.Stage {
    @Override
    public BatchIterator open(BatchIterator input) {
      return sorter.top(input, limit);
    }
  }

  private record Final(Sorter sorter, int offset, int limit, BoundProcessor projection)
      implements Tasks.Stage {
    @Override
    public BatchIterator open(BatchIterator input) {
      return projection.project(sorter.top(input, limit).limited(offset, Long.MAX_VALUE));
    }
  }

  private record Encode() implements Tasks.PartitionFunction<Batch, byte[]> {
    @Override
    public Iterator<byte[]> apply(Iterator<Batch> batches) {
      return Tasks.iterator(Tasks.batches(batches).bounded()).map(BatchCodec::encode);
    }
  }
}
