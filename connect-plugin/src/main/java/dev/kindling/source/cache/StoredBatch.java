package dev.kindling.source.cache;

import dev.kindling.bridge.ColumnType;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatch;

/**
 * A stored batch: one byte array per column.
 *
 * <p>The arrays travel in Spark's own {@link DefaultCachedBatch}. Kryo's classes are fixed before a
 * plugin starts, so no class of Kindling's could be stored where registration is required.
 */
final class StoredBatch {
  private static final int VERSION = 1;

  private StoredBatch() {}

  /**
   * Encodes the rows. The batch's {@code sizeInBytes} is that of the decoded values, as stock
   * Spark's is: the planner decides by it what to broadcast, and a constant column of any length
   * would otherwise look free. The memory store measures the arrays themselves.
   */
  static CachedBatch of(StagedRows rows, List<ColumnType> types) {
    ColumnEncoder encoder = new ColumnEncoder(rows);
    byte[][] columns = new byte[types.size()][];
    for (int column = 0; column < columns.length; column++) {
      columns[column] = encoder.encode(column, types.get(column));
    }
    // Spark reads sizeInBytes from the fifth field.
    Object[] summary = {VERSION, 0, 0, 0, encoder.decodedBytes()};
    return new DefaultCachedBatch(rows.count(), columns, new GenericInternalRow(summary));
  }

  /** A view on one column. It copies and decodes nothing. */
  static StoredColumn open(CachedBatch batch, int column, ColumnType type) {
    DefaultCachedBatch stored = (DefaultCachedBatch) batch;
    int version = stored.stats().getInt(0);
    if (version != VERSION) {
      throw new IllegalStateException(
          "This table was cached in Kindling's format %d, and this JVM reads format %d: cache it again"
              .formatted(version, VERSION));
    }
    return new StoredColumn(type, batch.numRows(), stored.buffers()[column]);
  }
}
