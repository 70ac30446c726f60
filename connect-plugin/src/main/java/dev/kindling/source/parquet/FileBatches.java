package dev.kindling.source.parquet;

import dev.kindling.bridge.ColumnType;
import dev.kindling.bridge.ColumnarBatches;
import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.Vector;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.FileDataSourceV2;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * The batches of one split: Kindling's for as long as all is well, and then Spark's.
 *
 * <p>Kindling's reader raises no error of its own. Spark's reads the file again, drops the rows
 * that were handed on, and gives its own rows or its own error for the rest.
 */
final class FileBatches extends AbstractIterator<ColumnarBatch> implements Closeable {
  private final Scan scan;
  private final PartitionedFile file;
  private final List<ColumnType> types;
  private boolean started;
  private @Nullable RowGroups own;
  private @Nullable SparkBatches spark;
  private @Nullable ColumnarBatch ready;
  private @Nullable BatchBuilder decoded;

  /** The rows before Kindling's latest batch, and those in it. */
  private long earlierRows;

  private int latestRows;

  /** Whether the latest batch has left {@link #hasNext}, so that it can no longer be withdrawn. */
  private boolean handedOn;

  /**
   * What Spark's reader made of the latest batch, once damage was found in it: rows or an error.
   */
  private @Nullable Batch recovered;

  private @Nullable Exception failure;

  FileBatches(Scan scan, PartitionedFile file) {
    this.scan = scan;
    this.file = file;
    types = ColumnType.of(scan.types());
  }

  /** Spark passes batches through an iterator that is declared to hold rows. */
  @SuppressWarnings("unchecked")
  Iterator<InternalRow> asRows() {
    return (Iterator<InternalRow>) (Iterator<?>) this;
  }

  @Override
  public boolean hasNext() {
    if (failure != null) {
      Platform.throwException(failure);
    }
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
    return batch;
  }

  @Override
  public void close() throws IOException {
    try (var _ = own;
        var _ = spark) {
      own = null;
      spark = null;
    }
  }

  private void start() throws IOException, InterruptedException {
    Split split = Split.open(scan, file);
    RequestedColumns projection;
    try {
      projection = RequestedColumns.of(split);
    } catch (RuntimeException e) {
      ParquetReads.declined(file, reason(e));
      spark = new SparkBatches(split);
      return;
    }
    try {
      own = new RowGroups(split, projection, this::recover);
      ParquetReads.opened();
    } catch (IOException | RuntimeException e) {
      split.close();
      handOver(e);
    }
  }

  private @Nullable ColumnarBatch read() throws IOException, InterruptedException {
    if (own != null && spark == null) {
      earlierRows += latestRows;
      latestRows = 0;
      handedOn = false;
      try {
        Batch batch = scan.ignoresDamage() ? decodeAsSpark(own) : own.next(scan.batchRows());
        if (batch == null) {
          return null;
        }
        own.checkOverflows(batch);
        latestRows = batch.size();
        handedOn = true;
        return ColumnarBatches.adapt(batch, types);
      } catch (IOException | RuntimeException e) {
        handOver(e);
      }
    }
    Utils.closeQuietly(own);
    own = null;
    return spark == null ? null : spark.next();
  }

  /**
   * Decodes all of the rows that Spark's reader has in its next batch. Where damage is ignored, the
   * answer has just the batches before it.
   */
  private @Nullable Batch decodeAsSpark(RowGroups reader) throws IOException {
    if (decoded == null) {
      decoded = new BatchBuilder(types.stream().map(ColumnType::valueType).toList());
    }
    decoded.clear();
    do {
      Batch batch = reader.next(scan.batchRows() - decoded.size());
      if (batch == null) {
        return null;
      }
      decoded.append(batch);
    } while (decoded.size() < scan.batchRows() && !reader.isBetweenGroups());
    return decoded.build();
  }

  private Vector recover(int column, Exception cause) {
    if (!handedOn) {
      throw new Declined(reason(cause));
    }
    if (recovered == null && failure == null) {
      try {
        recovered = handOver(cause).copy(latestRows);
      } catch (TaskKilledException e) {
        throw e;
      } catch (IOException | InterruptedException | RuntimeException e) {
        failure = e;
      }
    }
    if (recovered == null) {
      // Spark's scan, which names the file in an error, is no longer on the stack.
      Platform.throwException(FileDataSourceV2.attachFilePath(file::urlEncodedPath, failure));
    }
    return Objects.requireNonNull(recovered).column(column);
  }

  /** Opens Spark's reader at the start of the latest batch. */
  private SparkBatches handOver(Exception cause) throws IOException, InterruptedException {
    TaskContext task = TaskContext.get();
    if (task != null) {
      task.killTaskIfInterrupted();
    }
    ParquetReads.declined(file, reason(cause));
    SparkBatches reader = new SparkBatches(Split.open(scan, file));
    spark = reader;
    reader.skip(earlierRows);
    return reader;
  }

  private static Reason reason(Exception cause) {
    return cause instanceof Declined declined ? declined.reason() : Reason.ERROR;
  }
}
