package dev.kindling.expression;

import dev.kindling.bridge.ColumnarBatches;
import dev.kindling.bridge.RowWriter;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Selection;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Some columns of a batch as the rows that Spark's code reads, for one task. */
final class InputRows {
  private final List<DataType> types;
  private final int[] positions;
  private final RowWriter writer;
  private @Nullable ColumnarBatch view;

  InputRows(RowProgram.Columns columns) {
    types = ValueTypes.dataTypes(columns.attributes());
    positions = columns.positions().stream().mapToInt(Integer::intValue).toArray();
    writer = new RowWriter(types);
  }

  void start(Batch batch, Selection selection) {
    if (selection.count() == 0) {
      return;
    }
    Batch read = batch.project(positions);
    read = selection.count() == batch.size() ? read : read.select(selection);
    // Writing a row out would read values that the expressions might not.
    view = read.hasFailures() ? ColumnarBatches.toSpark(read, types) : null;
    if (view == null) {
      writer.start(read);
    }
  }

  /** By position in the selection, in ascending order. It is good until the next. */
  InternalRow row(int index) {
    return view == null ? writer.row(index) : view.getRow(index);
  }
}
