package dev.kindling.kernels.sort;

import dev.kindling.kernels.vector.Batch;
import dev.kindling.kernels.vector.BatchBuilder;
import dev.kindling.kernels.vector.Selection;
import java.util.List;

/** The last row of a top-N so far. A later row that does not precede it cannot be in the result. */
public final class Threshold {
  private final List<SortField> fields;
  private final SortKeys bound;
  private final long boundPrefix;
  private final long[] prefixes = new long[Batch.MAX_ROWS];

  /** Copies the row. There has to be a field. */
  public Threshold(Batch rows, int row, List<SortField> fields) {
    this.fields = fields;
    BatchBuilder copy = BatchBuilder.like(rows);
    copy.append(rows.slice(row, 1));
    bound = new SortKeys(copy.build(), fields);
    bound.prefixes(prefixes);
    boundPrefix = prefixes[0];
  }

  /** The rows that precede it. Later keys are loaded only for rows that the first leaves open. */
  public Selection rowsBefore(Batch batch) {
    new SortKeys(batch, fields.subList(0, 1)).prefixes(prefixes);
    int count = 0;
    for (int row = 0; row < batch.size(); row++) {
      count += prefixes[row] <= boundPrefix ? 1 : 0;
    }
    int[] rows = new int[count];
    boolean ties = false;
    for (int row = 0, found = 0; found < count; row++) {
      if (prefixes[row] <= boundPrefix) {
        rows[found++] = row;
        ties |= prefixes[row] == boundPrefix;
      }
    }
    if (!ties) {
      return new Selection(rows, count);
    }
    SortKeys candidates = new SortKeys(batch.select(new Selection(rows, count)), fields);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (prefixes[rows[i]] < boundPrefix || candidates.compare(i, bound, 0) < 0) {
        rows[kept++] = rows[i];
      }
    }
    return new Selection(rows, kept);
  }
}
