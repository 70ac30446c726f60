package dev.kindling.kernels.data;

/**
 * One block of one column. A null row, and a row past the block's end, may hold any value and
 * kernels compute on it all the same; past the end, its validity bit may be anything too.
 */
public final class Column {
  private final Lane lane;
  private final Object values;
  private final long[] valid;

  public Column(Lane lane) {
    this(lane, Block.newArray(lane), new long[Block.WORDS]);
  }

  /** A column over arrays from {@link Block#newArray}. */
  public Column(Lane lane, Object values, long[] valid) {
    this.lane = lane;
    this.values = values;
    this.valid = valid;
  }

  public Lane lane() {
    return lane;
  }

  /** The array of values, whatever the lane. */
  public Object values() {
    return values;
  }

  /** The values of a {@link Lane#BOOL} column, as a bitmap. */
  public long[] bits() {
    return (long[]) values;
  }

  public int[] ints() {
    return (int[]) values;
  }

  public long[] longs() {
    return (long[]) values;
  }

  public double[] doubles() {
    return (double[]) values;
  }

  /** The bitmap of rows that are not null. */
  public long[] valid() {
    return valid;
  }
}
