package dev.kindling.operator.window;

import dev.kindling.kernels.sort.SortField;
import dev.kindling.kernels.sort.SortKeys;
import dev.kindling.kernels.vector.Vector;
import java.util.List;

/**
 * {@code min} or {@code max} over a frame: the first value in the given order, and of equal ones
 * the earliest. A queue holds the frame's rows that no later row beats, so each row enters and
 * leaves once.
 *
 * @param result the column to take from that row, which is another for {@code min_by} and {@code
 *     max_by}
 * @param takesLatest whether the latest of equal values counts instead, as it does for those two
 */
record MinMaxCall(
    SortField value, int result, boolean takesLatest, QualifyingRows filter, FrameSpec frame)
    implements WindowCall {
  @Override
  public Vector evaluate(WindowRows rows) {
    int[] counts = filter.countBefore(rows.batch());
    FrameBounds frames = rows.frames(frame);
    SortKeys keys = new SortKeys(rows.batch(), List.of(value));
    int[] queue = new int[rows.size()];
    int[] picked = new int[rows.size()];
    int beats = takesLatest ? 1 : 0;
    int head = 0;
    int tail = 0;
    for (int row = 0, next = 0; row < picked.length; row++) {
      int start = frames.starts()[row];
      while (head < tail && queue[head] < start) {
        head++;
      }
      for (next = Math.max(next, start); next < frames.ends()[row]; next++) {
        if (counts[next + 1] != counts[next]) {
          while (head < tail && keys.compare(next, keys, queue[tail - 1]) < beats) {
            tail--;
          }
          queue[tail++] = next;
        }
      }
      picked[row] = head < tail ? queue[head] : PickedRows.NONE;
    }
    return PickedRows.orNull(rows.batch().column(result), picked);
  }
}
