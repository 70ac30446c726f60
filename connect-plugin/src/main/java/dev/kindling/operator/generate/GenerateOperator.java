package dev.kindling.operator.generate;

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
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * Gives any number of rows for each row of its input.
 *
 * @param values the columns that it repeats, and then the generator's arguments
 * @param rows makes the output of those
 */
record GenerateOperator(GenerateExec spark, BatchProcessor values, Tasks.Stage rows)
    implements Operator {

  @Override
  public String name() {
    return "KindlingGenerate";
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
    return Tasks.map(execution.input(0), new GenerateStage(execution.bind(values), rows));
  }

  private record GenerateStage(BoundProcessor values, Tasks.Stage rows) implements Tasks.Stage {
    @Override
    public BatchIterator open(BatchIterator input) {
      return rows.open(new UpToFailure(values.project(input)));
    }
  }

  /**
   * Spark evaluates all that a generator reads or repeats, even for a row that gives nothing. So an
   * error that was put off is raised here, once the rows before it have been handed on.
   */
  private static final class UpToFailure implements BatchIterator {
    private final BatchIterator input;
    private Batch failing = new Batch(0);
    private int position;

    UpToFailure(BatchIterator input) {
      this.input = input;
    }

    @Override
    public @Nullable Batch next() {
      if (position == failing.size()) {
        Batch batch = input.next();
        if (batch == null || !batch.hasFailures()) {
          return batch;
        }
        failing = batch;
        position = 0;
      }
      Batch row = failing.slice(position++, 1);
      for (int column = 0; column < row.width(); column++) {
        row.column(column).load();
      }
      return row;
    }
  }
}
