package dev.kindling.cache;

import dev.kindling.cache.ColumnType.Kind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
final class Batch {
  private static final int VERSION = 1;

  private Batch() {}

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
  static CachedVector open(CachedBatch batch, int column, ColumnType type) {
    DefaultCachedBatch stored = (DefaultCachedBatch) batch;
    int version = stored.stats().getInt(0);
    if (version != VERSION) {
      throw new IllegalStateException(
          "This table was cached in Kindling's format %d, and this JVM reads format %d: cache it again"
              .formatted(version, VERSION));
    }
    ByteBuffer in = ByteBuffer.wrap(stored.buffers()[column]).order(ByteOrder.LITTLE_ENDIAN);
    Header header = Header.read(in);
    int rows = batch.numRows();
    return switch (header.encoding()) {
      case BITS -> new BooleanVector(type, rows, header, in);
      case NUMBERS -> new NumberVector(type, rows, header, in);
      case PLAIN -> new BytesVector(type, rows, header, in);
      case DICTIONARY ->
          type.kind() == Kind.STRING
              ? new DictionaryVector(type, rows, header, in)
              : new BytesVector(type, rows, header, in);
    };
  }
}
