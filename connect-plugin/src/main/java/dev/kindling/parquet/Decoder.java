package dev.kindling.parquet;

import org.apache.parquet.column.Encoding;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * Builds one column's batches from the values of its pages. All that can fail happens here, and
 * nothing when a vector is read. A page's bytes are good only until the next page is started.
 */
sealed interface Decoder permits BooleanDecoder, DictionaryDecoder {
  Validity validity();

  /** Starts a column chunk, with its dictionary of so many entries if it has one. */
  void startChunk(@Nullable Bytes dictionary, int entries);

  void startPage(Encoding encoding, Bytes values);

  void startBatch();

  /** Adds the page's next values to the batch. */
  void read(int count);

  /** Drops the page's next values, no more than the batch still has room for. */
  void skip(int count);

  /** The batch's vector, which is good until the next batch is started. */
  ColumnVector finishBatch();
}
