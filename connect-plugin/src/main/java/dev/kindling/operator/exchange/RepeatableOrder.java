package dev.kindling.operator.exchange;

import dev.kindling.bridge.RowWriter;
import dev.kindling.bridge.ValueTypes;
import dev.kindling.exec.Tasks;
import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.VectorBuilder;
import dev.kindling.operator.sort.ExternalSort;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;

/**
 * Sorts a task's rows before they are dealt in turn, so that a retry deals the same row to the same
 * partition. The order is Spark's own: by the hash of the row's bytes, their length, and the bytes.
 * A seeded sample after a repartition therefore picks the rows that Spark's picks.
 */
record RepeatableOrder(List<DataType> types) implements Tasks.Stage {
  private static final List<ValueType> KEYS = List.of(ValueType.LONG, ValueType.BYTES);

  @Override
  public BatchIterator open(BatchIterator input) {
    int width = types.size();
    BatchIterator batches = input.bounded();
    RowWriter writer = new RowWriter(types);
    BatchBuilder keys = new BatchBuilder(KEYS);
    BatchIterator sorted =
        new ExternalSort(
            () -> {
              Batch batch = batches.next();
              return batch == null ? null : batch.concat(keysOf(batch, writer, keys));
            },
            Stream.concat(types.stream().map(ValueTypes::of), KEYS.stream()).toList(),
            List.of(new SortField(width, true, true), new SortField(width + 1, true, true)),
            Long.MAX_VALUE);
    return () -> {
      Batch batch = sorted.next();
      return batch == null ? null : batch.columns(0, width);
    };
  }

  private static Batch keysOf(Batch batch, RowWriter writer, BatchBuilder keys) {
    keys.clear();
    writer.start(batch);
    VectorBuilder bytes = keys.column(1);
    for (int i = 0; i < batch.size(); i++) {
      UnsafeRow row = writer.row(i);
      int length = row.getSizeInBytes();
      keys.column(0).appendLong(((long) row.hashCode() << Integer.SIZE) | length);
      int start = bytes.appendRoom(length);
      row.writeToMemory(bytes.data(), (long) Platform.BYTE_ARRAY_OFFSET + start);
    }
    keys.endRows(batch.size());
    return keys.build();
  }
}
