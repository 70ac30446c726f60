package dev.kindling.operator.write;

import dev.kindling.bridge.RowWriter;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;

/**
 * Gives Spark each row's partition and bucket columns, and sees which file Spark hands the row to.
 * The run of rows that went to one file is then encoded at once, when the batch ends or the file is
 * closed. Spark has one file open at a time.
 */
final class RowRouter extends AbstractIterator<InternalRow> {
  private static final InternalRow NO_KEYS = InternalRow.empty();

  private final BatchIterator input;
  private final int[] keyColumns;
  private final int[] dataColumns;
  private final @Nullable RowWriter keys;
  private Batch data = new Batch(0);

  // Positions in the batch: encoded <= routed <= given.
  private int encoded;
  private int routed;
  private int given;

  RowRouter(BatchIterator input, int[] keyColumns, List<DataType> keyTypes, int[] dataColumns) {
    this.input = input;
    this.keyColumns = keyColumns;
    this.dataColumns = dataColumns;
    keys = keyColumns.length == 0 ? null : new RowWriter(keyTypes);
  }

  @Override
  public boolean hasNext() {
    return given < data.size() || advance();
  }

  private boolean advance() {
    Batch next = input.next();
    if (next == null) {
      return false;
    }
    // An error of the query must come from here: in a writer, Spark would call it a failed write.
    Vector[] loaded = new Vector[next.width()];
    Arrays.setAll(loaded, i -> next.column(i).load());
    Batch batch = new Batch(next.size(), loaded);
    if (keys != null) {
      keys.start(batch.project(keyColumns));
    }
    data = batch.project(dataColumns);
    encoded = 0;
    routed = 0;
    given = 0;
    return true;
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int row = given++;
    return keys == null ? NO_KEYS : keys.row(row);
  }

  OutputWriter writerTo(String path, ParquetBatchWriter file) {
    return new OutputWriter() {
      @Override
      public void write(InternalRow keysOfLastRow) {
        if (++routed == data.size()) {
          encodeRun(file);
        }
      }

      @Override
      public void close() {
        try (file) {
          encodeRun(file);
        }
      }

      @Override
      public String path() {
        return path;
      }
    };
  }

  private void encodeRun(ParquetBatchWriter file) {
    int from = encoded;
    encoded = routed;
    if (from < routed) {
      file.write(data.slice(from, routed - from));
    }
  }
}
