package dev.kindling.operator.window;

import dev.kindling.bridge.RowReader;
import dev.kindling.bridge.RowWriter;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.window.WindowEvaluatorFactory;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * Spark's own evaluator for a window's functions. Few tasks need it, so the expressions travel as
 * bytes that the others do not have to deserialise.
 */
final class SparkWindow implements Serializable {
  private static final long serialVersionUID = 1;

  private record Spec(
      Seq<NamedExpression> calls,
      Seq<Expression> partitionKey,
      Seq<SortOrder> order,
      Seq<Attribute> input)
      implements Serializable {}

  private final byte[] spec;
  private final SQLMetric tasks;

  /** It gives the input's columns, and then these calls' results. */
  SparkWindow(WindowExec window, List<? extends NamedExpression> calls, SQLMetric tasks) {
    this.tasks = tasks;
    spec =
        Utils.serialize(
            new Spec(
                Scala.seq(calls),
                window.partitionSpec(),
                window.orderSpec(),
                window.child().output()));
  }

  /** It reads nothing before its first batch is asked for. */
  BatchIterator evaluate(BatchIterator input) {
    return new BatchIterator() {
      private @Nullable BatchIterator output;

      @Override
      public @Nullable Batch next() {
        if (output == null) {
          output = start(input);
        }
        return output.next();
      }
    };
  }

  private BatchIterator start(BatchIterator input) {
    tasks.add(1L);
    Spec window = Utils.deserialize(spec, Utils.getContextOrSparkClassLoader());
    List<DataType> inputTypes = ValueTypes.dataTypes(Scala.list(window.input()));
    List<DataType> outputTypes = new ArrayList<>(inputTypes);
    Scala.list(window.calls()).forEach(call -> outputTypes.add(call.toAttribute().dataType()));
    // The task's own metrics count what it spills.
    SQLMetric unread = new SQLMetric("sum", 0);
    var factory =
        new WindowEvaluatorFactory(
            window.calls(),
            window.partitionKey(),
            window.order(),
            window.input(),
            unread,
            unread,
            unread);
    Seq<Iterator<InternalRow>> rows = Scala.seq(List.of(RowWriter.rows(input, inputTypes)));
    return RowReader.batches(
        factory.createEvaluator().eval(TaskContext.getPartitionId(), rows), outputTypes);
  }
}
