package dev.kindling.columns;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import java.util.Objects;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/** A block in a kernel's column, as a Spark vector. It is good until the next block. */
public final class LaneVector extends FlatVector implements BlockSource {

  private final Column own;

  private Column column;
  private int rows;

  // The column's arrays, by type, so that reading a row needs no cast.
  private long[] valid = {};
  private int[] ints = {};
  private long[] longs = {};
  private double[] doubles = {};

  public LaneVector(DataType type) {
    super(type);
    own = new Column(Objects.requireNonNull(Lanes.of(type)));
    column = own;
  }

  /** Shows the selected rows of a block. */
  public void show(Column block, Selection selection) {
    if (!selection.isWhole()) {
      Blocks.gather(block, selection.rows, selection.count(), own);
    }
    point(selection.isWhole() ? block : own, selection.count());
  }

  /** Shows a copy of the selected rows of a vector: in bulk, that costs less than row by row. */
  public void copy(SelectedVector vector) {
    Blocks.read(vector, 0, vector.selection.count(), own);
    point(own, vector.selection.count());
  }

  Column column() {
    return column;
  }

  private void point(Column shown, int count) {
    column = shown;
    rows = count;
    valid = shown.valid();
    switch (shown.lane()) {
      case INT -> ints = shown.ints();
      case BOOL, LONG -> longs = shown.longs();
      case DOUBLE -> doubles = shown.doubles();
    }
  }

  @Override
  public void read(int from, int count, Column into) {
    int length = column.lane() == Lane.BOOL ? Block.WORDS : count;
    System.arraycopy(column.values(), 0, into.values(), 0, length);
    System.arraycopy(valid, 0, into.valid(), 0, Block.WORDS);
  }

  @Override
  protected int rows() {
    return rows;
  }

  @Override
  public boolean isNullAt(int row) {
    return !Bits.get(valid, row);
  }

  @Override
  public boolean getBoolean(int row) {
    return Bits.get(longs, row);
  }

  @Override
  public byte getByte(int row) {
    return (byte) getInt(row);
  }

  @Override
  public short getShort(int row) {
    return (short) getInt(row);
  }

  @Override
  public int getInt(int row) {
    return ints[row];
  }

  @Override
  public long getLong(int row) {
    return longs[row];
  }

  @Override
  public double getDouble(int row) {
    return doubles[row];
  }

  @Override
  public float getFloat(int row) {
    return (float) doubles[row];
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    return isNullAt(row) ? null : Unscaled.toDecimal(longs[row], precision, scale);
  }
}
