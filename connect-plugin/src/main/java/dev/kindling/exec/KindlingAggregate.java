package dev.kindling.exec;

import dev.kindling.aggregate.Aggregator;
import dev.kindling.support.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.IndexedSeq;

/**
 * A filter and an ungrouped partial aggregate: from columns to one row of buffers for each task.
 */
public final class KindlingAggregate extends KindlingExec {
  private static final long serialVersionUID = 1;

  /** In place of an output's index, for an aggregate that only counts rows. */
  public static final int NO_ARGUMENT = -1;

  /**
   * The parts of Spark's partial aggregate, and how to compute each function.
   *
   * @param arguments for each aggregator, the kernel's output that it reads
   */
  public record Aggregating(
      Kernel kernel,
      @Nullable Expression condition,
      List<AggregateExpression> shown,
      List<Attribute> attributes,
      List<NamedExpression> buffers,
      List<Aggregator> aggregators,
      List<Integer> arguments)
      implements Work {
    @Override
    public SparkPlan over(SparkPlan filtered) {
      return new HashAggregateExec(
          Option.empty(),
          /* isStreaming= */ false,
          Option.empty(),
          Scala.seq(List.of()),
          Scala.seq(shown),
          Scala.seq(attributes),
          /* initialInputBufferOffset= */ 0,
          Scala.seq(buffers),
          filtered);
    }
  }

  private final Aggregating work;

  public KindlingAggregate(Aggregating work, SparkPlan child) {
    super(work, child);
    this.work = work;
  }

  /** Spark feeds columns only to an operator that can give columns too; it is asked for rows. */
  @Override
  public boolean supportsRowBased() {
    return true;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    AggregateTask task =
        new AggregateTask(
            work.kernel(), work.aggregators(), work.arguments(), output().size(), counters());
    return child()
        .executeColumnar()
        .mapPartitionsInternal(task, false, Scala.tag(InternalRow.class));
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return new RowToColumnarExec(this).executeColumnar();
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new KindlingAggregate(work, children.head());
  }
}
