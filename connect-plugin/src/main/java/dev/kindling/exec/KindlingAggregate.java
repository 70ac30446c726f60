package dev.kindling.exec;

import dev.kindling.aggregate.Aggregation;
import dev.kindling.support.Scala;
import java.util.List;
import java.util.stream.Stream;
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

/** A filter and a partial aggregate: from columns to rows of keys and buffers. */
public final class KindlingAggregate extends KindlingExec {
  private static final long serialVersionUID = 1;

  /** The parts of Spark's partial aggregate, and how to compute it. */
  public record Aggregating(
      Kernel kernel,
      @Nullable Expression condition,
      List<NamedExpression> keys,
      List<AggregateExpression> calls,
      List<Attribute> attributes,
      List<NamedExpression> results,
      Aggregation aggregation)
      implements Work {
    @Override
    public List<Expression> shown() {
      return Stream.concat(keys.stream().map(Expression.class::cast), calls.stream()).toList();
    }

    @Override
    public SparkPlan over(SparkPlan filtered) {
      return new HashAggregateExec(
          Option.empty(),
          /* isStreaming= */ false,
          Option.empty(),
          Scala.seq(keys),
          Scala.seq(calls),
          Scala.seq(attributes),
          /* initialInputBufferOffset= */ 0,
          Scala.seq(results),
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
    AggregateTask task = new AggregateTask(work.kernel(), work.aggregation(), counters());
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
