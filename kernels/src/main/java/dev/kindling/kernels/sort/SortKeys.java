package dev.kindling.kernels.sort;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.Batch;
import java.util.List;

/** The key columns of a batch, ready to be compared. They are good for as long as the batch is. */
public final class SortKeys {
  private final int size;
  private final SortColumn[] columns;

  /** Loads the columns that the fields name, and no others. */
  public SortKeys(Batch batch, List<SortField> fields) {
    size = batch.size();
    columns = new SortColumn[fields.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new SortColumn(batch.column(fields.get(i).column()), fields.get(i));
    }
  }

  /** Negative if the row comes before the other's row, zero if they tie, and otherwise positive. */
  public int compare(int row, SortKeys other, int otherRow) {
    for (int i = 0; i < columns.length; i++) {
      int order = columns[i].compare(row, other.columns[i], otherRow);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  /**
   * Writes a long for each row. A row with a lower prefix than another, in any batch, comes before
   * it. Rows with equal prefixes must be compared. There has to be a field.
   */
  public void prefixes(long[] into) {
    columns[0].prefixes(size, into);
  }

  /**
   * A bitmap of the rows that do not tie with the row before them. The first row's bit is clear.
   */
  public long[] changes() {
    long[] changes = new long[Bits.words(size)];
    for (SortColumn column : columns) {
      column.markChanges(size, changes);
    }
    return changes;
  }
}
