package dev.kindling.columns;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import java.nio.ByteOrder;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Spark's rows, from batches of {@link LaneVector}s. It fills 64 rows at a time, column by column,
 * which needs no generated class and costs less than Spark's reader does.
 */
public final class LaneRows extends AbstractIterator<InternalRow> {
  private final Iterator<ColumnarBatch> batches;
  private final int fields;
  private final int nullWords;
  private final int stride;
  private final long[] words;
  private final UnsafeRow row;
  private @Nullable ColumnarBatch batch;
  private int written;
  private int filled;
  private int next;

  public LaneRows(Iterator<ColumnarBatch> batches, int fields) {
    this.batches = batches;
    this.fields = fields;
    nullWords = Bits.words(fields);
    stride = nullWords + fields;
    words = new long[Long.SIZE * stride];
    row = new UnsafeRow(fields);
  }

  /** A field is written as a whole word, with a narrow value in its low bytes. */
  public static boolean suits(List<Attribute> columns) {
    return ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)
        && columns.stream().allMatch(column -> Lanes.alwaysFits(column.dataType()));
  }

  @Override
  public boolean hasNext() {
    return next < filled || fill();
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int bytes = stride * Long.BYTES;
    row.pointTo(words, Platform.LONG_ARRAY_OFFSET + (long) next++ * bytes, bytes);
    return row;
  }

  private boolean fill() {
    while (batch == null || written == batch.numRows()) {
      // The input reuses its batch, so this one tells nothing once the next is asked for.
      batch = null;
      if (!batches.hasNext()) {
        return false;
      }
      batch = batches.next();
      written = 0;
    }
    filled = Math.min(Long.SIZE, batch.numRows() - written);
    for (int word = 0; word < nullWords; word++) {
      for (int i = 0; i < filled; i++) {
        words[i * stride + word] = 0;
      }
    }
    for (int field = 0; field < fields; field++) {
      LaneVector vector = (LaneVector) batch.column(field);
      writeValues(vector.column(), vector.dataType(), nullWords + field);
      writeNulls(vector.column(), field);
    }
    written += filled;
    next = 0;
    return true;
  }

  private void writeValues(Column column, DataType type, int slot) {
    switch (column.lane()) {
      case BOOL -> {
        long bits = column.bits()[written / Long.SIZE];
        for (int i = 0; i < filled; i++) {
          words[i * stride + slot] = (bits >>> i) & 1;
        }
      }
      case INT -> writeInts(column.ints(), type.defaultSize(), slot);
      case LONG -> {
        long[] values = column.longs();
        for (int i = 0; i < filled; i++) {
          words[i * stride + slot] = values[written + i];
        }
      }
      case DOUBLE -> {
        double[] values = column.doubles();
        for (int i = 0; i < filled; i++) {
          double value = values[written + i];
          words[i * stride + slot] =
              type instanceof FloatType
                  ? Integer.toUnsignedLong(Float.floatToRawIntBits((float) value))
                  : Double.doubleToRawLongBits(value);
        }
      }
    }
  }

  /** Rows are compared and hashed by their bytes, so the rest of the word must be zero. */
  private void writeInts(int[] values, int bytes, int slot) {
    long mask = -1L >>> (Long.SIZE - bytes * Byte.SIZE);
    for (int i = 0; i < filled; i++) {
      words[i * stride + slot] = values[written + i] & mask;
    }
  }

  private void writeNulls(Column column, int field) {
    for (long nulls = ~column.valid()[written / Long.SIZE]; nulls != 0; nulls &= nulls - 1) {
      int start = Long.numberOfTrailingZeros(nulls) * stride;
      words[start + field / Long.SIZE] |= 1L << field;
      words[start + nullWords + field] = 0;
    }
  }
}
