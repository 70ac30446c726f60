package dev.kindling.operator.window;

import dev.kindling.exec.Execution;
import dev.kindling.exec.Operator;
import dev.kindling.exec.Tasks;
import dev.kindling.expression.BatchProcessor;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.operator.sort.Operands;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Catalyst;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/** Drops, from sorted rows, those that a filter on their rank is going to drop. */
final class GroupLimitOperator implements Operator {
  private final WindowGroupLimitExec spark;
  private final RankCall.Kind kind;
  private final List<SortField> partitionKey;
  private final List<SortField> order;
  private final BatchProcessor keys;

  GroupLimitOperator(WindowGroupLimitExec spark, RuleContext context)
      throws UnsupportedWindowException {
    this.spark = spark;
    kind =
        switch (spark.rankLikeFunction()) {
          case RowNumber _ -> RankCall.Kind.ROW_NUMBER;
          case Rank _ -> RankCall.Kind.RANK;
          case DenseRank _ -> RankCall.Kind.DENSE_RANK;
          case Expression other ->
              throw new UnsupportedWindowException(
                  "a limit on " + other.prettyName() + " is not supported");
        };
    Operands columns = new Operands(Scala.list(spark.output()));
    partitionKey = FrameTranslator.partitionKey(spark.partitionSpec(), columns);
    var frames = new FrameTranslator(Scala.list(spark.orderSpec()), columns, context.conf());
    if (kind != RankCall.Kind.ROW_NUMBER) {
      frames.useOrder();
    }
    order = frames.usedOrder();
    keys = columns.processor(context);
  }

  @Override
  public String name() {
    return "KindlingWindowGroupLimit";
  }

  @Override
  public SparkPlan asSpark(List<SparkPlan> children) {
    return Catalyst.withChildren(spark, children);
  }

  @Override
  public List<BatchProcessor> processors() {
    return List.of(keys);
  }

  @Override
  public RDD<Batch> execute(Execution execution) {
    return Tasks.map(
        execution.input(0),
        new GroupLimitStage(
            execution.bind(keys), spark.output().size(), partitionKey, order, kind, spark.limit()));
  }
}
