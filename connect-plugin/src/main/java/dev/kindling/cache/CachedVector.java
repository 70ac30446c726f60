package dev.kindling.cache;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import java.nio.ByteBuffer;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A view on a stored column. It holds the nulls; each encoding adds the getters of its types. */
abstract sealed class CachedVector extends ColumnVector
    permits BooleanVector, NumberVector, BytesVector {
  final ColumnType columnType;
  final int rows;
  private final Header header;
  private final @Nullable Bitmap valid;

  /** Reads on from just after the header. */
  CachedVector(ColumnType columnType, int rows, Header header, ByteBuffer in) {
    // Spark's constructor would walk the type, for every batch, to erase what is erased already.
    super(null);
    type = columnType.sql();
    this.columnType = columnType;
    this.rows = rows;
    this.header = header;
    valid = header.nulls() > 0 ? new Bitmap(in, rows) : null;
  }

  /** Asks for the room that this column's values take behind the slots of the chunk's rows. */
  void reserve(RowChunk chunk) {}

  /** Writes this column as a field of the chunk's rows. */
  abstract void write(RowChunk chunk, int field);

  final Bounds bounds() {
    return header.bounds();
  }

  final void readValidity(int from, int count, Column into) {
    if (valid == null) {
      Bits.setFirst(into.valid(), count);
    } else {
      valid.read(from, count, into.valid());
    }
  }

  /** Marks the field null, and clears its slot, in those of the chunk's rows where it is. */
  final void writeNulls(RowChunk chunk, int field) {
    if (valid == null) {
      return;
    }
    for (int first = 0; first < chunk.count(); first += Long.SIZE) {
      for (long left = ~valid.word(chunk.from() + first); left != 0; left &= left - 1) {
        int row = first + Long.numberOfTrailingZeros(left);
        if (row >= chunk.count()) {
          break;
        }
        chunk.setNull(row, field);
      }
    }
  }

  @Override
  public final void close() {}

  @Override
  public final boolean hasNull() {
    return valid != null;
  }

  @Override
  public final int numNulls() {
    return header.nulls();
  }

  @Override
  public final boolean isNullAt(int row) {
    return valid != null && !valid.get(row);
  }

  @Override
  public boolean getBoolean(int row) {
    throw mismatch("getBoolean");
  }

  @Override
  public byte getByte(int row) {
    throw mismatch("getByte");
  }

  @Override
  public short getShort(int row) {
    throw mismatch("getShort");
  }

  @Override
  public int getInt(int row) {
    throw mismatch("getInt");
  }

  @Override
  public long getLong(int row) {
    throw mismatch("getLong");
  }

  @Override
  public float getFloat(int row) {
    throw mismatch("getFloat");
  }

  @Override
  public double getDouble(int row) {
    throw mismatch("getDouble");
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    throw mismatch("getDecimal");
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    throw mismatch("getUTF8String");
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    throw mismatch("getBinary");
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    throw mismatch("getArray");
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    throw mismatch("getMap");
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    throw mismatch("getChild");
  }

  private UnsupportedOperationException mismatch(String getter) {
    return new UnsupportedOperationException(getter + " on a cached column of " + type.sql());
  }
}
