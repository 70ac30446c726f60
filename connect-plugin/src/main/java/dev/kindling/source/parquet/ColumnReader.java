package dev.kindling.source.parquet;

import static java.util.Objects.requireNonNull;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.io.IOException;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.PageReadStore;
import org.jspecify.annotations.Nullable;

/** Reads a flat column. A page is decompressed when a row of it is first read. */
final class ColumnReader implements ColumnSource {
  private final ValueType type;
  private final Pages pages;

  private Codecs.@Nullable StoredPage page;
  private long pageEnd;

  /** Null until the page is opened. */
  private @Nullable PageValues values;

  private @Nullable Runs levels;

  /** The row that the levels are at, and the number of the page's values before it. */
  private long levelRow;

  private int valuesBefore;

  /** Where some rows are in their page: the index of their first value, and which rows have one. */
  record Located(PageValues values, int first, Validity rows) {}

  ColumnReader(Field.Leaf column, Codecs codecs) {
    type = column.decoder().type();
    pages = new Pages(column, codecs);
  }

  ValueType type() {
    return type;
  }

  @Override
  public void startGroup(@Nullable PageReadStore group) {
    pages.startGroup(group);
    page = null;
    pageEnd = 0;
    values = null;
    levels = null;
  }

  /** Moves on to the page that holds a row, and returns how many rows it has from there on. */
  @Override
  public long seek(long row) {
    while (pageEnd <= row) {
      page = requireNonNull(pages.next());
      DataPage header = page.header();
      int count = header.getValueCount();
      levelRow = header.getFirstRowIndex().orElse(pageEnd);
      Declined.unless(
          count >= 0
              && levelRow >= pageEnd
              && levelRow <= row
              && header.getIndexRowCount().orElse(count) == count);
      pageEnd = levelRow + count;
      values = null;
      valuesBefore = 0;
    }
    return pageEnd - row;
  }

  @Override
  public Vector vector(long row, int rows, int column, PageVector.Recovery recovery) {
    return new PageVector(this, row, rows, column, recovery);
  }

  /** For rows of the current page, after any that were located before. */
  Located locate(long row, int count) throws IOException {
    Declined.unless(row >= levelRow && row + count <= pageEnd);
    if (values == null) {
      Pages.Open open = pages.open(requireNonNull(page));
      levels = open.definition();
      values = open.values();
    }
    int skipped = (int) (row - levelRow);
    long[] bits = null;
    if (levels != null) {
      skipped = levels.skipBits(skipped);
      bits = new long[Bits.words(count)];
      levels.readBits(bits, 0, count);
    }
    Located located = new Located(values, valuesBefore + skipped, new Validity(bits, count));
    levelRow = row + count;
    valuesBefore = located.first() + located.rows().values();
    return located;
  }
}
