package dev.kindling.bridge;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/**
 * Turns Spark's rows into batches. Rows are copied whole, end to end. A column is picked out of
 * them only when it is read, and strings stay where they are.
 */
public final class RowReader {
  private static final int MAX_ARRAY = Integer.MAX_VALUE - 16;

  private final List<ColumnType> types;
  private @Nullable UnsafeEncoder encoder;
  private byte[] data = {};
  private int[] starts = {};
  private int size;
  private int used;

  public RowReader(List<DataType> types) {
    this.types = ColumnType.of(types);
  }

  /**
   * The rows in batches. If the input throws, the rows before come first: a LIMIT that they satisfy
   * must not see the error.
   */
  public static BatchIterator batches(Iterator<InternalRow> rows, List<DataType> types) {
    RowReader reader = new RowReader(types);
    return new BatchIterator() {
      private boolean ended;
      private @Nullable Exception error;

      @Override
      public @Nullable Batch next() {
        reader.clear();
        try {
          while (!ended && !reader.isFull()) {
            if (rows.hasNext()) {
              reader.append(rows.next());
            } else {
              ended = true;
            }
          }
        } catch (Exception e) {
          // Scala throws checked exceptions too, such as that of a failed UDF.
          error = e;
          ended = true;
        }
        if (reader.size() > 0) {
          return reader.build();
        }
        if (error != null) {
          Platform.throwException(error);
        }
        return null;
      }
    };
  }

  /** Copies a row. */
  public void append(InternalRow row) {
    UnsafeRow unsafe =
        row instanceof UnsafeRow given && given.numFields() == types.size() ? given : encode(row);
    int length = unsafe.getSizeInBytes();
    if (length > data.length - used || size == starts.length) {
      grow((long) used + length);
    }
    unsafe.writeToMemory(data, (long) Platform.BYTE_ARRAY_OFFSET + used);
    starts[size++] = used;
    used += length;
  }

  public int size() {
    return size;
  }

  /** Whether it has a batch's worth of rows or of bytes. */
  public boolean isFull() {
    return size >= Batch.MAX_ROWS || used >= Batch.MAX_BYTES;
  }

  /** The rows so far. They are good until {@link #clear}, even if more are appended. */
  public Batch build() {
    Vector[] columns = new Vector[types.size()];
    for (int field = 0; field < columns.length; field++) {
      columns[field] = new FieldVector(types.get(field), field, columns.length, data, starts, size);
    }
    return new Batch(size, columns);
  }

  /** Starts again, in the same arrays. */
  public void clear() {
    size = 0;
    used = 0;
  }

  private UnsafeRow encode(InternalRow row) {
    if (encoder == null) {
      encoder = new UnsafeEncoder(types);
    }
    return encoder.encode(row, 0);
  }

  private void grow(long bytes) {
    if (bytes > MAX_ARRAY) {
      throw new IllegalStateException("one batch cannot hold " + bytes + " bytes of rows");
    }
    if (bytes > data.length) {
      data = Arrays.copyOf(data, Math.clamp(2L * data.length, (int) bytes, MAX_ARRAY));
    }
    if (size == starts.length) {
      starts = Arrays.copyOf(starts, Math.max(16, 2 * size));
    }
  }
}
