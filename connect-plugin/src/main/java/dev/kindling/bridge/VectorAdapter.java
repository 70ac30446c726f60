package dev.kindling.bridge;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FailingVector;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import dev.kindling.spark.Utf8;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/**
 * One of Kindling's vectors, as Spark reads it. The vector is loaded when its first row is read. A
 * row that has failed throws its error from every getter, {@link #isNullAt} included.
 */
public final class VectorAdapter extends ColumnVector {
  private static final long[] NO_VALUES = {};
  private static final BytesVector NO_STRINGS =
      new BytesVector(0, new byte[0], new int[0], new int[0], null);

  private final Vector vector;
  private final ColumnType columnType;

  /** Whether the vector is loaded and has no failed row, so that a getter has nothing to check. */
  private boolean ready;

  private @Nullable Vector loaded;
  private long @Nullable [] validity;
  private long[] values = NO_VALUES;
  private BytesVector strings = NO_STRINGS;
  private ColumnVector @Nullable [] children;

  public VectorAdapter(Vector vector, ColumnType columnType) {
    // Spark's constructor would walk the type, for every batch, to erase what is erased already.
    super(null);
    type = columnType.sql();
    this.vector = vector;
    this.columnType = columnType;
  }

  Vector vector() {
    return vector;
  }

  private void reach(int row) {
    if (!ready) {
      prepare(row);
    }
  }

  private void prepare(int row) {
    if (vector instanceof FailingVector failing) {
      failing.check(row);
      load();
    } else {
      load();
      ready = true;
    }
  }

  private Vector load() {
    if (loaded == null) {
      Vector plain = (vector instanceof FailingVector failing ? failing.values() : vector).load();
      validity = plain.validity();
      if (plain.type() == ValueType.BYTES) {
        strings = plain.bytes();
      } else {
        values = plain.flat().values();
      }
      loaded = plain;
    }
    return loaded;
  }

  @Override
  public void close() {}

  @Override
  public boolean hasNull() {
    long[] valid = load().validity();
    return valid != null && !Bits.allSet(valid, vector.size());
  }

  @Override
  public int numNulls() {
    long[] valid = load().validity();
    int nulls = 0;
    for (int row = 0; valid != null && row < vector.size(); row++) {
      nulls += Bits.get(valid, row) ? 0 : 1;
    }
    return nulls;
  }

  @Override
  public boolean isNullAt(int row) {
    reach(row);
    return validity != null && !Bits.get(validity, row);
  }

  @Override
  public boolean getBoolean(int row) {
    return getLong(row) != 0;
  }

  @Override
  public byte getByte(int row) {
    return (byte) getLong(row);
  }

  @Override
  public short getShort(int row) {
    return (short) getLong(row);
  }

  @Override
  public int getInt(int row) {
    return (int) getLong(row);
  }

  @Override
  public long getLong(int row) {
    reach(row);
    return values[row];
  }

  @Override
  public float getFloat(int row) {
    return Float.intBitsToFloat(getInt(row));
  }

  @Override
  public double getDouble(int row) {
    return Double.longBitsToDouble(getLong(row));
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    return precision <= Decimal.MAX_LONG_DIGITS()
        ? Decimal.createUnsafe(values[row], precision, scale)
        : CatalystValues.decimal(load().flat(), row, precision, scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    return isNullAt(row)
        ? null
        : Utf8.padded(
            UTF8String.fromBytes(strings.data(), strings.starts()[row], strings.lengths()[row]));
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    return isNullAt(row) ? null : CatalystValues.copy(strings, row);
  }

  @Override
  public @Nullable CalendarInterval getInterval(int row) {
    return isNullAt(row) ? null : (CalendarInterval) view(row);
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    return isNullAt(row) ? null : NestedVector.array((ArrayData) view(row), (ArrayType) type);
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    return isNullAt(row) ? null : NestedVector.map((MapData) view(row), (MapType) type);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    if (children == null) {
      children = NestedVector.children(this, vector.size(), this::parts);
    }
    return children[ordinal];
  }

  private InternalRow parts(int row) {
    Object value = view(row);
    return switch (value) {
      case VariantVal variant -> NestedVector.parts(variant);
      case CalendarInterval interval -> NestedVector.parts(interval);
      default -> (InternalRow) value;
    };
  }

  private Object view(int row) {
    return CatalystValues.view(
        strings.data(), strings.starts()[row], strings.lengths()[row], columnType);
  }
}
