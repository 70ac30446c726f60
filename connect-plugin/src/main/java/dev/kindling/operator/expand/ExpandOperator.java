package dev.kindling.operator.expand;

import dev.kindling.exec.Execution;
import dev.kindling.exec.Operator;
import dev.kindling.exec.Tasks;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.expression.BoundProcessor;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.spark.Catalyst;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Computes each distinct value once, and then picks each projection's columns from those.
 *
 * @param projections for each, the positions of its columns among the values
 * @param interleaves whether a row's projections must follow each other, as in Spark, which takes a
 *     copy
 */
record ExpandOperator(
    ExpandExec spark, BatchProcessor values, List<List<Integer>> projections, boolean interleaves)
    implements Operator {
  @Override
  public String name() {
    return "KindlingExpand";
  }

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return Catalyst.withChildren(spark, children);
  }

  @Override
  public List<BatchProcessor> processors() {
    return List.of(values);
  }

  @Override
  public RDD<Batch> execute(Execution execution) {
    return Tasks.map(
        execution.input(0), new ExpandStage(execution.bind(values), projections, interleaves));
  }

  private record ExpandStage(
      BoundProcessor values, List<List<Integer>> projections, boolean interleaves)
      implements Tasks.Stage {
    @Override
    public BatchIterator open(BatchIterator input) {
      int[][] columns =
          projections.stream()
              .map(each -> each.stream().mapToInt(i -> i).toArray())
              .toArray(int[][]::new);
      BatchIterator computed = values.project(input);
      return interleaves
          ? new InterleavedProjections(computed, columns)
          : new WholeProjections(computed, columns);
    }
  }
}
