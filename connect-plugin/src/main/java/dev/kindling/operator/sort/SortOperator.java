package dev.kindling.operator.sort;

import dev.kindling.exec.Execution;
import dev.kindling.exec.Operator;
import dev.kindling.exec.Tasks;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Sorts each partition, stably. */
public final class SortOperator implements Operator {
  private final SortExec spark;
  private final SortSpec order;

  /** The order is one that {@link Operands#whyUnordered} has no objection to. */
  public SortOperator(SortExec spark, RuleContext context) {
    this.spark = spark;
    order = new SortSpec(Scala.list(spark.output()), Scala.list(spark.sortOrder()), context);
  }

  @Override
  public String name() {
    return "KindlingSort";
  }

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return Catalyst.withChildren(spark, children);
  }

  @Override
  public List<BatchProcessor> processors() {
    return List.of(order.processor());
  }

  @Override
  public RDD<Batch> execute(Execution execution) {
    return Tasks.map(execution.input(0), new SortStage(order.bind(execution)));
  }

  private record SortStage(Sorter sorter) implements Tasks.Stage {
    @Override
    public BatchIterator open(BatchIterator input) {
      return sorter.sort(input);
    }
  }
}
