package dev.kindling.source.parquet;

import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.apache.parquet.column.page.PageReadStore;

/** The rows of a row group that pruning by column index has left, as ranges in order. */
final class RowRanges {
  /** Each range's first row, and the row after its last. */
  private final long[] bounds;

  RowRanges(long... bounds) {
    this.bounds = bounds;
  }

  static RowRanges of(PageReadStore group) {
    return group
        .getRowIndexes()
        .map(RowRanges::of)
        .orElseGet(() -> new RowRanges(0, group.getRowCount()));
  }

  private static RowRanges of(PrimitiveIterator.OfLong rows) {
    LongStream.Builder bounds = LongStream.builder();
    long end = rows.nextLong();
    bounds.add(end++);
    while (rows.hasNext()) {
      long row = rows.nextLong();
      if (row != end) {
        bounds.add(end).add(row);
      }
      end = row + 1;
    }
    return new RowRanges(bounds.add(end).build().toArray());
  }

  long start(int range) {
    return bounds[2 * range];
  }

  long end(int range) {
    return bounds[2 * range + 1];
  }
}
