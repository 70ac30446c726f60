package dev.kindling.parquet;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A view on a decoder's batch. It has the nulls; each kind adds the getters of its types. */
abstract sealed class DecodedVector extends ColumnVector
    permits BooleanVector, NumberVector, BytesVector {
  final Validity validity;

  DecodedVector(DataType type, Validity validity) {
    super(type);
    this.validity = validity;
  }

  @Override
  public final void close() {}

  @Override
  public final boolean hasNull() {
    return validity.nulls() > 0;
  }

  @Override
  public final int numNulls() {
    return validity.nulls();
  }

  @Override
  public final boolean isNullAt(int row) {
    return validity.isNull(row);
  }

  @Override
  public boolean getBoolean(int row) {
    throw mismatch();
  }

  @Override
  public byte getByte(int row) {
    throw mismatch();
  }

  @Override
  public short getShort(int row) {
    throw mismatch();
  }

  @Override
  public int getInt(int row) {
    throw mismatch();
  }

  @Override
  public long getLong(int row) {
    throw mismatch();
  }

  @Override
  public float getFloat(int row) {
    throw mismatch();
  }

  @Override
  public double getDouble(int row) {
    throw mismatch();
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    throw mismatch();
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    throw mismatch();
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    throw mismatch();
  }

  @Override
  public ColumnarArray getArray(int row) {
    throw mismatch();
  }

  @Override
  public ColumnarMap getMap(int row) {
    throw mismatch();
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    throw mismatch();
  }

  private UnsupportedOperationException mismatch() {
    return new UnsupportedOperationException("not a getter for a column of " + type.sql());
  }
}
