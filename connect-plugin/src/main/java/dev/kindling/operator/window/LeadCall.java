package dev.kindling.operator.window;

import dev.kindling.kernels.vector.Vector;

/**
 * {@code lead}, and with a negative offset {@code lag}. The offset counts the rows that pass.
 *
 * @param defaults the column that stands in where there is no such row, or {@link #NO_DEFAULT}
 */
record LeadCall(int column, QualifyingRows filter, int offset, int defaults) implements WindowCall {
  static final int NO_DEFAULT = -1;

  @Override
  public Vector evaluate(WindowRows rows) {
    Vector values = rows.batch().column(column);
    if (offset == 0) {
      return values;
    }
    int[] counts = filter.countBefore(rows.batch());
    int[] passing = QualifyingRows.passing(counts);
    FrameBounds partitions = rows.partitions();
    int[] picked = new int[rows.size()];
    for (int row = 0; row < picked.length; row++) {
      long index = (long) offset + (offset > 0 ? counts[row + 1] - 1 : counts[row]);
      boolean exists =
          counts[partitions.starts()[row]] <= index && index < counts[partitions.ends()[row]];
      picked[row] = exists ? passing[(int) index] : PickedRows.NONE;
    }
    return defaults == NO_DEFAULT
        ? PickedRows.orNull(values, picked)
        : PickedRows.orDefault(values, picked, rows.batch().column(defaults));
  }
}
