package dev.kindling.columns;

import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A vector that is not nested. A subclass overrides the getters of the types that it holds. */
public abstract class FlatVector extends ColumnVector {
  protected FlatVector(DataType type) {
    super(type);
  }

  protected abstract int rows();

  @Override
  public boolean hasNull() {
    return IntStream.range(0, rows()).anyMatch(this::isNullAt);
  }

  @Override
  public int numNulls() {
    return (int) IntStream.range(0, rows()).filter(this::isNullAt).count();
  }

  @Override
  public boolean getBoolean(int row) {
    throw otherType();
  }

  @Override
  public byte getByte(int row) {
    throw otherType();
  }

  @Override
  public short getShort(int row) {
    throw otherType();
  }

  @Override
  public int getInt(int row) {
    throw otherType();
  }

  @Override
  public long getLong(int row) {
    throw otherType();
  }

  @Override
  public float getFloat(int row) {
    throw otherType();
  }

  @Override
  public double getDouble(int row) {
    throw otherType();
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    throw otherType();
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    throw otherType();
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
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
  public ColumnVector getChild(int ordinal) {
    throw otherType();
  }

  @Override
  public void close() {}

  private UnsupportedOperationException otherType() {
    return new UnsupportedOperationException("this vector holds " + type.sql());
  }
}
