package dev.kindling.operator.window;

import dev.kindling.kernels.vector.Vector;

/**
 * {@code first}, {@code last} and {@code nth_value}.
 *
 * @param position among the frame's rows that pass, from 1; or {@link #LAST}
 */
record NthValueCall(int column, QualifyingRows filter, FrameSpec frame, int position)
    implements WindowCall {
  static final int LAST = -1;

  @Override
  public Vector evaluate(WindowRows rows) {
    int[] counts = filter.countBefore(rows.batch());
    int[] passing = QualifyingRows.passing(counts);
    FrameBounds frames = rows.frames(frame);
    int[] picked = new int[rows.size()];
    for (int row = 0; row < picked.length; row++) {
      int before = counts[frames.starts()[row]];
      int within = counts[frames.ends()[row]] - before;
      int nth = position == LAST ? Math.max(1, within) : position;
      picked[row] = nth <= within ? passing[before + nth - 1] : PickedRows.NONE;
    }
    return PickedRows.orNull(rows.batch().column(column), picked);
  }
}
