package dev.kindling.source.parquet;

import dev.kindling.kernels.vector.BytesVector;

/** A page of strings, in which one is found only by way of those before it. */
abstract class SequentialStrings implements PageValues {
  private static final int SKIPPED_AT_ONCE = 256;

  private int[] starts = {};
  private int[] lengths = {};

  /** The index of the value that the page is at. */
  private int position;

  /** Puts the ranges of the next values at the start of two arrays, and returns their bytes. */
  abstract byte[] next(int count, int[] starts, int[] lengths);

  @Override
  public final BytesVector decode(int first, Validity rows) {
    int room = Math.max(rows.rows(), Math.min(first - position, SKIPPED_AT_ONCE));
    starts = PageValues.room(starts, room);
    lengths = PageValues.room(lengths, room);
    for (; position < first; position += room) {
      next(Math.min(first - position, room), starts, lengths);
    }
    byte[] data = next(rows.values(), starts, lengths);
    position = first + rows.values();
    rows.spread(starts);
    rows.spread(lengths);
    return new BytesVector(rows.rows(), data, starts, lengths, rows.bits());
  }
}
