package dev.kindling.operator.union;

import dev.kindling.exec.Execution;
import dev.kindling.exec.Operator;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;

/** Plans {@link CoalesceExec}. */
public final class CoalesceRule implements OperatorRule<CoalesceExec> {
  @Override
  public Class<CoalesceExec> target() {
    return CoalesceExec.class;
  }

  @Override
  public Decision plan(CoalesceExec node, RuleContext context) {
    return Decision.accept(context.over(new CoalesceOperator(node)), 0);
  }

  private record CoalesceOperator(CoalesceExec spark) implements Operator {
    @Override
    public String name() {
      return "KindlingCoalesce";
    }

    @Override
    public SparkPlan asSpark(List<SparkPlan> children) {
      return Catalyst.withChildren(spark, children);
    }

    @Override
    public RDD<Batch> execute(Execution execution) {
      RDD<Batch> input = execution.input(0);
      // A parent that counts on a single partition needs one even if there is no input.
      return spark.numPartitions() == 1 && input.getNumPartitions() == 0
          ? input.sparkContext().parallelize(Scala.<Batch>seq(List.of()), 1, Scala.tag(Batch.class))
          : input.coalesce(spark.numPartitions(), false, Option.empty(), null);
    }
  }
}
