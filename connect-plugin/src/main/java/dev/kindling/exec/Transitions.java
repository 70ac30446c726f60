package dev.kindling.exec;

import dev.kindling.bridge.RowReader;
import dev.kindling.kernels.vector.Batch;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import scala.collection.Iterator;

/** The operators between rows and batches. */
public final class Transitions {
  private Transitions() {}

  /** The batches of a plan that gives rows. */
  public static KindlingExec toBatches(SparkPlan rows) {
    return new KindlingExec(new FromRows(), List.of(rows));
  }

  public static boolean isToBatches(SparkPlan plan) {
    return plan instanceof KindlingExec own && own.operator() instanceof FromRows;
  }

  /** The rows of a plan that gives columns, written out with no generated class. */
  public static KindlingExec toRows(SparkPlan columns) {
    return new KindlingExec(new ToRows(), List.of(columns));
  }

  record FromRows() implements Operator {
    @Override
    public String name() {
      return "KindlingRowToColumnar";
    }

    @Override
    public SparkPlan asSpark(List<SparkPlan> children) {
      return new RowToColumnarExec(children.getFirst());
    }

    @Override
    public RDD<Batch> execute(Execution execution) {
      SparkPlan child = execution.child(0);
      return Tasks.mapPartitions(
          child.execute(), new ReadRows(KindlingExec.types(child)), Batch.class);
    }

    @Override
    public boolean isPlumbing() {
      return true;
    }
  }

  /** Any {@link KindlingExec} can give rows. This one tells Spark that it gives nothing else. */
  record ToRows() implements Operator {
    @Override
    public String name() {
      return "KindlingColumnarToRow";
    }

    @Override
    public SparkPlan asSpark(List<SparkPlan> children) {
      return new ColumnarToRowExec(children.getFirst());
    }

    @Override
    public RDD<Batch> execute(Execution execution) {
      return execution.input(0);
    }

    @Override
    public boolean isPlumbing() {
      return true;
    }
  }

  private record ReadRows(List<DataType> types)
      implements Tasks.PartitionFunction<InternalRow, Batch> {
    @Override
    public Iterator<Batch> apply(Iterator<InternalRow> rows) {
      return Tasks.iterator(RowReader.batches(rows, types));
    }
  }
}
