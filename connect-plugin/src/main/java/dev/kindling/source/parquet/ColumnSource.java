package dev.kindling.source.parquet;

import dev.kindling.kernels.vector.Vector;
import java.io.IOException;
import org.apache.parquet.column.page.PageReadStore;
import org.jspecify.annotations.Nullable;

/** Gives the vectors of one of a scan's columns. Rows are counted in their row group. */
sealed interface ColumnSource permits ColumnReader, NestedReader {
  /** Turns to a row group; or with null, only lets go of the last one. */
  void startGroup(@Nullable PageReadStore group);

  /** Moves on to a row, and returns the most rows that a batch may have from there on. */
  long seek(long row) throws IOException;

  /** The rows from the one last sought, which are decoded only if they are read. */
  Vector vector(long row, int rows, int column, PageVector.Recovery recovery);
}
