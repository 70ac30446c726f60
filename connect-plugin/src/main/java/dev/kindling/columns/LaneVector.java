package dev.kindling.columns;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;

/** A block that a kernel computed, as a Spark vector. It is good until the next block. */
public final class LaneVector extends ColumnVector implements BlockSource {
  private final Column compacted;
  private Column column;
  private Object values;
  private long[] valid;
  private int rows;

  public LaneVector(DataType type) {
    super(type);
    compacted = new Column(Objects.requireNonNull(Lanes.of(type)));
    column = compacted;
    values = column.values();
    valid = column.valid();
  }

  /** Shows the selected rows of a block. */
  public void show(Column block, Selection selection) {
    rows = selection.count();
    if (selection.isWhole()) {
      column = block;
    } else {
      Blocks.gather(block, selection.rows, rows, compacted);
      column = compacted;
    }
    values = column.values();
    valid = column.valid();
  }

  @Override
  public void read(int from, int count, Column into) {
    int length = column.lane() == Lane.BOOL ? Block.WORDS : count;
    System.arraycopy(values, 0, into.values(), 0, length);
    System.arraycopy(valid, 0, into.valid(), 0, Block.WORDS);
  }

  @Override
  public boolean hasNull() {
    return numNulls() > 0;
  }

  @Override
  public int numNulls() {
    return (int) IntStream.range(0, rows).filter(this::isNullAt).count();
  }

  @Override
  public boolean isNullAt(int row) {
    return !Bits.get(valid, row);
  }

  @Override
  public boolean getBoolean(int row) {
    return Bits.get((long[]) values, row);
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
    return ((int[]) values)[row];
  }

  @Override
  public long getLong(int row) {
    return ((long[]) values)[row];
  }

  @Override
  public double getDouble(int row) {
    return ((double[]) values)[row];
  }

  @Override
  public float getFloat(int row) {
    throw otherType();
  }

  @Override
  public ColumnarArray getArray(int row) {
    throw otherType();
  }

  @Override
  public ColumnarMap getMap(int row) {
    throw otherType();
  }

  @Override
  public Decimal getDecimal(int row, int precision, int scale) {
    throw otherType();
  }

  @Override
  public UTF8String getUTF8String(int row) {
    throw otherType();
  }

  @Override
  public byte[] getBinary(int row) {
    throw otherType();
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    throw otherType();
  }

  @Override
  public void close() {}

  private UnsupportedOperationException otherType() {
    return new UnsupportedOperationException("this vector holds " + type.sql());
  }
}
