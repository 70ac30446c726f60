package dev.kindling.cache;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.columnar.CachedBatch;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * A partition's batches as rows. As with Spark's own scans, a row is valid until the next is taken.
 */
final class RowReader extends AbstractIterator<InternalRow> {
  private final Iterator<CachedBatch> batches;
  private final Selection selection;
  private final RowChunk chunk;
  private final UnsafeRow row;
  private CachedVector[] columns = new CachedVector[0];
  private int batchRows;
  private int decodedRows;
  private int nextInChunk;

  RowReader(Iterator<CachedBatch> batches, Selection selection) {
    this.batches = batches;
    this.selection = selection;
    chunk = new RowChunk(selection.size());
    row = new UnsafeRow(selection.size());
  }

  @Override
  public boolean hasNext() {
    // No batch is empty.
    return nextInChunk < chunk.count() || decodedRows < batchRows || batches.hasNext();
  }

  @Override
  public InternalRow next() {
    if (nextInChunk == chunk.count()) {
      decode();
    }
    chunk.point(row, nextInChunk++);
    return row;
  }

  private void decode() {
    if (decodedRows == batchRows) {
      CachedBatch batch = batches.next();
      columns = selection.open(batch);
      batchRows = batch.numRows();
      decodedRows = 0;
    }
    chunk.fill(columns, decodedRows, batchRows);
    decodedRows += chunk.count();
    nextInChunk = 0;
  }
}
