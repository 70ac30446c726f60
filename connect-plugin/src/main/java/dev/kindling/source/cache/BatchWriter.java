package dev.kindling.source.cache;

import dev.kindling.bridge.ColumnType;
import dev.kindling.kernels.data.Block;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** Cuts a partition's rows into batches. */
final class BatchWriter extends AbstractIterator<CachedBatch> {
  /** With this many bytes of rows a batch ends with its block, and with twice as many at once. */
  private static final long FULL_BYTES = 4 << 20;

  private final Iterator<InternalRow> input;
  private final List<ColumnType> types;
  private final int maxRows;
  private final StagedRows staged;
  private @Nullable UnsafeProjection toUnsafe;

  BatchWriter(Iterator<InternalRow> input, List<ColumnType> types, int maxRows) {
    this.input = input;
    this.types = types;
    this.maxRows = Math.min(maxRows, Packed.MAX_COUNT - Block.ROWS);
    staged = new StagedRows(types.size());
  }

  @Override
  public boolean hasNext() {
    return input.hasNext();
  }

  @Override
  public CachedBatch next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    staged.clear();
    do {
      staged.add(unsafe(input.next()));
    } while (!isFull() && input.hasNext());
    return StoredBatch.of(staged, types);
  }

  private boolean isFull() {
    return staged.count() == maxRows
        || staged.bytes() >= (staged.count() % Block.ROWS == 0 ? FULL_BYTES : 2 * FULL_BYTES);
  }

  private UnsafeRow unsafe(InternalRow row) {
    if (row instanceof UnsafeRow unsafe) {
      return unsafe;
    }
    if (toUnsafe == null) {
      toUnsafe =
          UnsafeProjection.create(types.stream().map(ColumnType::sql).toArray(DataType[]::new));
    }
    return toUnsafe.apply(row);
  }
}
