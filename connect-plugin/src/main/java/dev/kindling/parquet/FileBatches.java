package dev.kindling.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.util.NoSuchElementException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * The batches of one split: Kindling's for as long as all is well, and then Spark's.
 *
 * <p>Kindling's reader raises no error of its own. Both readers cut batches at the same rows, so
 * Spark's can read the file again, drop the batches that were handed on, and give its own rows or
 * its own error for the rest.
 */
final class FileBatches extends AbstractIterator<ColumnarBatch> implements Closeable {
  private final Scan scan;
  private final PartitionedFile file;
  private boolean started;
  private @Nullable RowGroups own;
  private @Nullable VectorizedParquetRecordReader spark;
  private @Nullable ColumnarBatch ready;
  private long handedOn;

  FileBatches(Scan scan, PartitionedFile file) {
    this.scan = scan;
    this.file = file;
  }

  /** Spark passes batches through an iterator that is declared to hold rows. */
  @SuppressWarnings("unchecked")
  Iterator<InternalRow> asRows() {
    return (Iterator<InternalRow>) (Iterator<?>) this;
  }

  @Override
  public boolean hasNext() {
    try {
      if (!started) {
        started = true;
        start();
      }
      if (ready == null) {
        ready = read();
      }
      if (ready == null) {
        close();
      }
    } catch (IOException | InterruptedException e) {
      // Unwrapped, since Spark tells a missing file from a corrupt one by the exception's class.
      Platform.throwException(e);
    }
    return ready != null;
  }

  @Override
  public ColumnarBatch next() {
    ColumnarBatch batch = hasNext() ? ready : null;
    if (batch == null) {
      throw new NoSuchElementException();
    }
    ready = null;
    handedOn++;
    return batch;
  }

  @Override
  public void close() throws IOException {
    Closeable reader = own != null ? own : spark;
    own = null;
    spark = null;
    if (reader != null) {
      reader.close();
    }
  }

  private void start() throws IOException, InterruptedException {
    Split split = Split.open(scan, file);
    Projection projection;
    try {
      projection = Projection.of(split);
    } catch (RuntimeException e) {
      ParquetReads.declined(file, reason(e));
      spark = split.sparkReader();
      return;
    }
    try {
      own = new RowGroups(split, projection);
      ParquetReads.opened();
    } catch (IOException | RuntimeException e) {
      split.close();
      handOver(e);
    }
  }

  private @Nullable ColumnarBatch read() throws IOException, InterruptedException {
    if (own != null) {
      try {
        return own.next();
      } catch (IOException | RuntimeException e) {
        handOver(e);
      }
    }
    return spark != null && spark.nextBatch() ? spark.resultBatch() : null;
  }

  private void handOver(Exception cause) throws IOException, InterruptedException {
    Utils.closeQuietly(own);
    own = null;
    TaskContext task = TaskContext.get();
    if (task != null) {
      task.killTaskIfInterrupted();
    }
    ParquetReads.declined(file, reason(cause));
    VectorizedParquetRecordReader reader = Split.open(scan, file).sparkReader();
    spark = reader;
    for (long batch = 0; batch < handedOn; batch++) {
      reader.nextBatch();
    }
  }

  private static Reason reason(Exception cause) {
    return cause instanceof Declined declined ? declined.reason() : Reason.ERROR;
  }
}
