package dev.kindling.exec;

import dev.kindling.bridge.RowWriter;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.spark.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.MapPartitionsRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import scala.Function1;
import scala.Function3;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/**
 * The rows of an operator. A Connect server has no hook for a result in columns: it maps the rows
 * of the plan to Arrow. That call arrives here, and is answered from the batches, so no row is
 * written.
 */
final class RowsRdd extends MapPartitionsRDD<InternalRow, Batch> {
  private static final long serialVersionUID = 1;

  RowsRdd(RDD<Batch> batches, List<DataType> types) {
    super(
        batches,
        new WriteRows(types),
        false,
        false,
        false,
        false,
        Scala.tag(InternalRow.class),
        Scala.tag(Batch.class));
  }

  @Override
  @SuppressWarnings("unchecked") // The conversion gives what the function that it stands for does.
  public <U> RDD<U> mapPartitionsInternal(
      Function1<Iterator<InternalRow>, Iterator<U>> function,
      boolean preservesPartitioning,
      ClassTag<U> type) {
    Function1<Iterator<Batch>, ?> conversion = ArrowConversion.standingFor(function);
    return conversion == null
        ? super.mapPartitionsInternal(function, preservesPartitioning, type)
        : prev()
            .mapPartitionsInternal(
                (Function1<Iterator<Batch>, Iterator<U>>) conversion, preservesPartitioning, type);
  }

  private record WriteRows(List<DataType> types)
      implements Function3<TaskContext, Object, Iterator<Batch>, Iterator<InternalRow>>,
          Serializable {
    @Override
    public Iterator<InternalRow> apply(TaskContext task, Object index, Iterator<Batch> input) {
      return RowWriter.rows(Tasks.batches(input), types);
    }
  }
}
