package dev.kindling.operator.exchange;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchDecoder;
import dev.kindling.kernels.vector.BatchIterator;
import dev.kindling.kernels.vector.ValueType;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import scala.Product2;
import scala.collection.Iterator;

/** Decodes a shuffle's chunks, and joins the small ones into full batches. */
final class ChunkReader implements BatchIterator {
  private final Iterator<Product2<Object, Object>> records;
  private final BatchDecoder decoder;
  private final IntConsumer countRows;

  /** A chunk that did not fit into the last batch. */
  private byte @Nullable [] waiting;

  ChunkReader(
      Iterator<Product2<Object, Object>> records, List<ValueType> types, IntConsumer countRows) {
    this.records = records;
    decoder = new BatchDecoder(types);
    this.countRows = countRows;
  }

  @Override
  public @Nullable Batch next() {
    decoder.clear();
    while (decoder.stringBytes() < Batch.MAX_BYTES) {
      if (waiting == null) {
        if (!records.hasNext()) {
          break;
        }
        waiting = (byte[]) records.next()._2();
        countRows.accept(decoder.rowsAt(waiting, 0));
      }
      if (decoder.size() + decoder.rowsAt(waiting, 0) > Batch.MAX_ROWS && decoder.size() > 0) {
        break;
      }
      decoder.append(waiting, 0);
      waiting = null;
    }
    return decoder.size() == 0 ? null : decoder.build();
  }
}
