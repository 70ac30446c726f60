package dev.kindling.operator.write;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.Rethrow;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.jspecify.annotations.Nullable;

/**
 * One Parquet file. It holds a row group's compressed pages on the heap, outside the task's memory
 * as Spark's writer does: if a sort below it could refuse it memory, row groups would be tiny.
 *
 * <p>It throws an {@link IOException} as it is, since Spark tells some of them apart.
 */
final class ParquetBatchWriter implements AutoCloseable {
  private static final AtomicInteger OPEN_FILES = new AtomicInteger();

  private final FileLayout layout;
  private final ParquetFileWriter file;
  private final double heapBytes;
  private @Nullable RowGroup group;
  private boolean failed;

  ParquetBatchWriter(String path, FileLayout layout) {
    this.layout = layout;
    heapBytes = layout.heapShare() * Runtime.getRuntime().maxMemory();
    try {
      file = layout.create(path);
      file.start();
    } catch (IOException e) {
      throw Rethrow.unchecked(e);
    }
    OPEN_FILES.incrementAndGet();
  }

  void write(Batch batch) {
    failed = true;
    try {
      long rowBytes = batch.stringBytes(0, batch.size()) / batch.size() + 8L * batch.width();
      for (int from = 0; from < batch.size(); ) {
        if (group == null) {
          group = new RowGroup();
        }
        int rows = group.rowsThatFit(batch.size() - from, rowBytes);
        group.write(batch.slice(from, rows));
        from += rows;
        if (group.isFull(rowBytes)) {
          endRowGroup();
        }
      }
    } catch (IOException e) {
      throw Rethrow.unchecked(e);
    }
    failed = false;
  }

  private void endRowGroup() throws IOException {
    if (group != null) {
      group.finish();
      group = null;
    }
  }

  /** After a failure it writes no footer, and the task's abort removes the file. */
  @Override
  public void close() {
    try (file) {
      boolean ended = false;
      try {
        if (!failed) {
          endRowGroup();
          file.end(layout.footerMetadata());
          ended = true;
        }
      } finally {
        if (!ended) {
          file.abort();
        }
      }
    } catch (IOException e) {
      throw Rethrow.unchecked(e);
    } finally {
      group = null;
      OPEN_FILES.decrementAndGet();
    }
  }

  private final class RowGroup {
    private final ColumnChunkPageWriteStore pages = layout.newPageStore();
    private final List<ColumnsWriter> writers = layout.newWriters(pages);
    private final int maxRows = layout.properties().getRowGroupRowCountLimit();

    /** On HDFS, a row group ends where a block does. */
    private final long maxBytes = Math.min(layout.rowGroupBytes(), file.getNextRowGroupSize());

    private int rows;
    private long bytes;

    RowGroup() throws IOException {}

    /** At least one. As in parquet-java, a tiny size does not make row groups of a few rows. */
    int rowsThatFit(int offered, long rowBytes) {
      int least = Math.max(1, layout.properties().getMinRowCountForPageSizeCheck() - rows);
      long bySize = Math.max(least, room() / rowBytes);
      return (int) Math.min(bySize, Math.min(offered, maxRows - rows));
    }

    /** It ends a little short of its size, so that the dictionaries and headers fit too. */
    boolean isFull(long rowBytes) {
      return rows == maxRows
          || (room() < Math.max(2 * rowBytes, maxBytes / 256)
              && rows >= layout.properties().getMinRowCountForPageSizeCheck());
    }

    private long room() {
      return Math.min(maxBytes, (long) (heapBytes / OPEN_FILES.get())) - bytes;
    }

    void write(Batch batch) throws IOException {
      rows += batch.size();
      bytes = 0;
      for (ColumnsWriter writer : writers) {
        writer.write(batch);
        bytes += writer.bufferedBytes();
      }
    }

    void finish() throws IOException {
      try (pages) {
        for (ColumnsWriter writer : writers) {
          writer.finish();
        }
        file.startBlock(rows);
        pages.flushToFileWriter(file);
        file.endBlock();
      }
    }
  }
}
