package dev.kindling.operator.write;

import dev.kindling.kernels.vector.Batch;
import java.io.IOException;
import org.apache.parquet.column.page.PageWriteStore;

/** Turns one or more columns of a row group into pages. */
interface ColumnsWriter {
  interface Factory {
    ColumnsWriter open(PageWriteStore pages);
  }

  /** Takes its own columns of a batch that has all the file's. */
  void write(Batch rows) throws IOException;

  /** The pages so far, and the unfinished ones as they would be in the plain encoding. */
  long bufferedBytes();

  /** Writes the last pages, and the dictionaries. */
  void finish() throws IOException;
}
