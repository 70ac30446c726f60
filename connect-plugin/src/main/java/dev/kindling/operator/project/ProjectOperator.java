package dev.kindling.operator.project;

import dev.kindling.exec.Execution;
import dev.kindling.exec.KindlingExec;
import dev.kindling.exec.Tasks;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.plan.Decision;
import dev.kindling.plan.Fusable;
import dev.kindling.plan.FusedInput;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;

/** A filter, a projection, or both. It copies no column that it only passes on. */
public final class ProjectOperator implements Fusable {
  private final SparkPlan spark;
  private final FusedInput input;
  private final boolean coalesces;

  private ProjectOperator(SparkPlan spark, FusedInput input, boolean coalesces) {
    this.spark = spark;
    this.input = input;
    this.coalesces = coalesces;
  }

  static Decision plan(SparkPlan spark, FusedInput input, RuleContext context) {
    boolean coalesces = !input.processor().spec().conjuncts().isEmpty() && context.mayCoalesce();
    return Decision.accept(
        new KindlingExec(new ProjectOperator(spark, input, coalesces), List.of(input.source())), 0);
  }

  @Override
  public String name() {
    return onlyFilters() && !input.processor().spec().conjuncts().isEmpty()
        ? "KindlingFilter"
        : "KindlingProject";
  }

  @Override
  public BatchProcessor processor() {
    return input.processor();
  }

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return Catalyst.withChildren(spark, List.of(input.asSpark().apply(children.getFirst())));
  }

  @Override
  public List<BatchProcessor> processors() {
    return List.of(input.processor());
  }

  @Override
  public RDD<Batch> execute(Execution execution) {
    return Tasks.map(execution.input(0), new Task(execution.bind(input.processor()), coalesces));
  }

  private record Task(BoundProcessor processor, boolean coalesces) implements Tasks.Stage {
    @Override
    public BatchIterator open(BatchIterator input) {
      BatchIterator output = processor.project(input);
      return coalesces ? output.coalesced() : output;
    }
  }
}
