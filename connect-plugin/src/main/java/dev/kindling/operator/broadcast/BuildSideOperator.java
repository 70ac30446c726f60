package dev.kindling.operator.broadcast;

import dev.kindling.exec.Execution;
import dev.kindling.exec.Operator;
import dev.kindling.exec.Tasks;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;

/**
 * Stands for a broadcast in a query that runs in one task. That task reads the rows itself, once,
 * for all the partitions that it joins with them.
 */
public final class BuildSideOperator implements Operator {
  private final BroadcastMode mode;
  private final JoinKeys keys;

  BuildSideOperator(BroadcastMode mode, JoinKeys keys) {
    this.mode = mode;
    this.keys = keys;
  }

  public KeyedColumns columns() {
    return keys.columns();
  }

  @Override
  public String name() {
    return "KindlingBuildSide";
  }

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return new BroadcastExchangeExec(mode, children.getFirst());
  }

  @Override
  public List<BatchProcessor> processors() {
    return keys.processors();
  }

  /** One partition, of the rows with their computed keys. */
  @Override
  public RDD<Batch> execute(Execution execution) {
    RDD<Batch> rows = Tasks.concatenate(execution.input(0));
    BatchProcessor processor = keys.processor();
    return processor == null ? rows : Tasks.map(rows, new WithKeys(execution.bind(processor)));
  }

  private record WithKeys(BoundProcessor keys) implements Tasks.Stage {
    @Override
    public BatchIterator open(BatchIterator input) {
      return keys.project(input);
    }
  }
}
