package dev.kindling.bridge;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FailingVector;
import dev.kindling.kernels.vector.ValueType;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.SizeEstimator;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.AbstractIterator;

/**
 * The Arrow streams of a partition, each with its number of rows. They end at the rows where
 * Spark's end: it adds up the sizes that they have as {@link UnsafeRow}s.
 */
public final class ArrowBatches extends AbstractIterator<Tuple2<byte[], Long>>
    implements AutoCloseable {
  private final BatchIterator input;
  private final BatchBuilder builder;
  private final ArrowEncoder encoder;
  private final long maxRows;
  private final long maxBytes;
  private final long schemaBytes;

  /** What every row takes. */
  private final long fixedBytes;

  /** The columns whose values add to that. */
  private final int[] variable;

  private @Nullable Batch pending;
  private int taken;
  private long bytes;

  /** A limit of zero or less is none. */
  public ArrowBatches(
      BatchIterator input, List<DataType> types, Schema schema, long maxRows, long maxBytes) {
    this.input = input;
    this.maxRows = maxRows > 0 ? maxRows : Long.MAX_VALUE;
    this.maxBytes = maxBytes > 0 ? maxBytes : Long.MAX_VALUE;
    List<ColumnType> columns = ColumnType.of(types);
    List<ValueType> valueTypes = columns.stream().map(ColumnType::valueType).toList();
    builder = new BatchBuilder(valueTypes);
    long pairs = columns.stream().filter(RowChunk::takesPair).count();
    fixedBytes =
        UnsafeRow.calculateBitSetWidthInBytes(types.size())
            + Long.BYTES * (types.size() + 2 * pairs);
    variable =
        IntStream.range(0, types.size())
            .filter(
                i -> valueTypes.get(i) == ValueType.BYTES && !RowChunk.takesPair(columns.get(i)))
            .toArray();
    encoder = new ArrowEncoder(schema, types, SQLConf.get());
    schemaBytes = SizeEstimator.estimate(schema);
  }

  @Override
  public boolean hasNext() {
    return unread() != null;
  }

  @Override
  public Tuple2<byte[], Long> next() {
    Batch batch = unread();
    if (batch == null) {
      throw new NoSuchElementException();
    }
    builder.clear();
    bytes = schemaBytes;
    while (batch != null) {
      int rows = take(batch, (int) Math.min(batch.size() - taken, maxRows - builder.size()));
      builder.append(batch.slice(taken, rows));
      taken += rows;
      batch = builder.size() < maxRows && bytes < maxBytes ? unread() : null;
    }
    long rows = builder.size();
    return new Tuple2<>(encoder.encode(builder.build()), rows);
  }

  /** Counts the next rows up to the one that reaches the limit, and says how many they are. */
  private int take(Batch batch, int most) {
    long[] sizes = new long[most];
    for (int column : variable) {
      BytesVector values = batch.column(column).bytes();
      int[] lengths = values.lengths();
      for (int row = 0; row < most; row++) {
        sizes[row] += values.isNull(taken + row) ? 0 : (lengths[taken + row] + 7L) & ~7L;
      }
    }
    int rows = 0;
    do {
      bytes += fixedBytes + sizes[rows++];
    } while (rows < most && bytes < maxBytes);
    return rows;
  }

  /** The batch that holds the next row, or null at the end. */
  private @Nullable Batch unread() {
    if (pending == null || taken == pending.size()) {
      pending = input.next();
      taken = 0;
      if (pending != null && pending.hasFailures()) {
        raiseFirstError(pending);
      }
    }
    return pending;
  }

  /** That of the first row, where reading the columns would raise that of the first column. */
  private static void raiseFirstError(Batch batch) {
    for (int row = 0; row < batch.size(); row++) {
      for (int column = 0; column < batch.width(); column++) {
        if (batch.column(column) instanceof FailingVector failing) {
          failing.check(row);
        }
      }
    }
  }

  @Override
  public void close() {
    encoder.close();
  }
}
