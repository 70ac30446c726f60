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
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.SQLPartitioningAwareUnionRDD;
import org.apache.spark.rdd.UnionRDD;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;

/** Plans {@link UnionExec}. */
public final class UnionRule implements OperatorRule<UnionExec> {
  @Override
  public Class<UnionExec> target() {
    return UnionExec.class;
  }

  @Override
  public Decision plan(UnionExec node, RuleContext context) {
    return Decision.accept(context.over(new UnionOperator(node)), 0);
  }

  private record UnionOperator(UnionExec spark) implements Operator {
    @Override
    public String name() {
      return "KindlingUnion";
    }

    @Override
    public SparkPlan asSpark(List<SparkPlan> children) {
      return Catalyst.withChildren(spark, children);
    }

    /**
     * Children that are partitioned alike are joined partition by partition, and parents count on
     * that.
     */
    @Override
    public RDD<Batch> execute(Execution execution) {
      List<RDD<Batch>> inputs =
          IntStream.range(0, spark.children().size()).mapToObj(execution::input).toList();
      SparkContext context = inputs.getFirst().sparkContext();
      // In a query that runs as one job, the children are not those that it was planned with.
      Partitioning partitioning = execution.plan().outputPartitioning();
      if (partitioning instanceof UnknownPartitioning) {
        return new UnionRDD<>(context, Scala.seq(inputs), Scala.tag(Batch.class));
      }
      List<RDD<Batch>> nonEmpty =
          inputs.stream().filter(input -> input.getNumPartitions() > 0).toList();
      return new SQLPartitioningAwareUnionRDD<>(
          context, Scala.seq(nonEmpty), partitioning.numPartitions(), Scala.tag(Batch.class));
    }
  }
}
