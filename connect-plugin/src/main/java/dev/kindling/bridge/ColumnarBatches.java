package dev.kindling.bridge;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.DictionaryVector;
import dev.kindling.kernels.vector.Rethrow;
import dev.kindling.kernels.vector.Vector;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** Converts between Kindling's batches and Spark's. There and back again, no value is touched. */
public final class ColumnarBatches {
  private ColumnarBatches() {}

  /**
   * Spark's batches, of any size and any class of vector. A column is copied only if it is read.
   */
  public static BatchIterator toBatches(Iterator<ColumnarBatch> batches, List<DataType> types) {
    return new ColumnarInput(batches, ColumnType.of(types));
  }

  /**
   * Batches of {@link VectorAdapter}s. Spark's generated reader fetches one batch more than a LIMIT
   * needs, so an error of the input is thrown only after an empty batch.
   */
  public static Iterator<ColumnarBatch> toSpark(BatchIterator batches, List<DataType> types) {
    return new Output(batches, ColumnType.of(types));
  }

  public static ColumnarBatch toSpark(Batch batch, List<DataType> types) {
    return adapt(batch, ColumnType.of(types));
  }

  /** As {@link #toSpark(Batch, List)}, for a caller with many batches of the same types. */
  public static ColumnarBatch adapt(Batch batch, List<ColumnType> types) {
    ColumnVector[] columns = new ColumnVector[types.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new VectorAdapter(batch.column(i), types.get(i));
    }
    return new ColumnarBatch(columns, batch.size());
  }

  private static final class Output extends AbstractIterator<ColumnarBatch> {
    private final BatchIterator input;
    private final List<ColumnType> types;
    private @Nullable Batch fetched;
    private @Nullable Throwable error;

    Output(BatchIterator input, List<ColumnType> types) {
      this.input = input;
      this.types = types;
    }

    @Override
    public boolean hasNext() {
      if (fetched == null) {
        if (error != null) {
          throw Rethrow.unchecked(error);
        }
        try {
          fetched = input.next();
        } catch (Exception | AssertionError e) {
          error = e;
          fetched =
              new Batch(
                  0,
                  types.stream()
                      .map(type -> DictionaryVector.nulls(type.valueType(), 0))
                      .toArray(Vector[]::new));
        }
      }
      return fetched != null;
    }

    @Override
    public ColumnarBatch next() {
      Batch batch = hasNext() ? fetched : null;
      if (batch == null) {
        throw new NoSuchElementException();
      }
      fetched = null;
      return adapt(batch, types);
    }
  }
}
