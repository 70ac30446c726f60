package dev.kindling.operator.generate;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.RowWriter;
import dev.kindling.bridge.ValueAppender;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.exec.Tasks;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.kernels.vector.VectorBuilder;
import dev.kindling.spark.Scala;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.types.DataTypes;

/**
 * {@code json_tuple}, by Spark's routine. It gives one row for each row, and raises nothing.
 *
 * @param function reads its arguments from a row of the columns after the repeated ones
 */
record JsonFields(JsonTuple function, int repeated) implements Tasks.Stage {
  @Override
  public BatchIterator open(BatchIterator input) {
    // A copy, since the function keeps a parser's state.
    JsonTuple own = function.copy(function.children());
    RowWriter arguments = new RowWriter(ValueTypes.dataTypes(Scala.list(own.children())));
    ValueAppender appender = new ValueAppender(ColumnType.of(DataTypes.StringType));
    VectorBuilder[] fields = new VectorBuilder[own.children().size() - 1];
    Arrays.setAll(fields, _ -> new VectorBuilder(ValueType.BYTES));
    BatchIterator bounded = input.bounded();
    return () -> {
      Batch batch = bounded.next();
      if (batch == null) {
        return null;
      }
      arguments.start(batch.columns(repeated, batch.width()));
      Stream.of(fields).forEach(VectorBuilder::clear);
      for (int row = 0; row < batch.size(); row++) {
        InternalRow found = own.eval(arguments.row(row)).iterator().next();
        for (int i = 0; i < fields.length; i++) {
          appender.append(fields[i], found, i);
        }
      }
      Vector[] columns = Stream.of(fields).map(VectorBuilder::build).toArray(Vector[]::new);
      return batch.columns(0, repeated).concat(new Batch(batch.size(), columns));
    };
  }
}
