package dev.kindling.bridge;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/**
 * The inside of values that are stored whole, as Spark's columnar interface wants it: a vector of
 * one array's elements, or of one field of many structs.
 */
final class NestedVector extends ColumnVector {
  private static final int ELEMENTS = -1;

  private final int rows;
  private final IntFunction<@Nullable SpecializedGetters> holders;

  /** The field that each row has in its own holder; or ELEMENTS, if one array holds all rows. */
  private final int field;

  private ColumnVector @Nullable [] children;

  private NestedVector(
      DataType erased, int rows, IntFunction<@Nullable SpecializedGetters> holders, int field) {
    super(null);
    type = erased;
    this.rows = rows;
    this.holders = holders;
    this.field = field;
  }

  static ColumnarArray array(ArrayData array, ArrayType type) {
    return new ColumnarArray(elements(array, type.elementType()), 0, array.numElements());
  }

  static ColumnarMap map(MapData map, MapType type) {
    return new ColumnarMap(
        elements(map.keyArray(), type.keyType()),
        elements(map.valueArray(), type.valueType()),
        0,
        map.numElements());
  }

  /** The children of a vector of structs, variants or calendar intervals. */
  static ColumnVector[] children(ColumnVector parent, int rows, IntFunction<InternalRow> parts) {
    DataType[] types = partTypes(parent.dataType());
    ColumnVector[] children = new ColumnVector[types.length];
    for (int i = 0; i < types.length; i++) {
      children[i] =
          new NestedVector(
              types[i], rows, row -> parent.isNullAt(row) ? null : parts.apply(row), i);
    }
    return children;
  }

  static InternalRow parts(VariantVal variant) {
    return new GenericInternalRow(new Object[] {variant.getValue(), variant.getMetadata()});
  }

  static InternalRow parts(CalendarInterval interval) {
    return new GenericInternalRow(
        new Object[] {interval.months, interval.days, interval.microseconds});
  }

  private static DataType[] partTypes(DataType type) {
    return switch (type) {
      case StructType struct ->
          Arrays.stream(struct.fields()).map(StructField::dataType).toArray(DataType[]::new);
      case VariantType _ -> new DataType[] {DataTypes.BinaryType, DataTypes.BinaryType};
      case CalendarIntervalType _ ->
          new DataType[] {DataTypes.IntegerType, DataTypes.IntegerType, DataTypes.LongType};
      default -> throw new UnsupportedOperationException("getChild on a vector of " + type.sql());
    };
  }

  private static NestedVector elements(ArrayData array, DataType type) {
    return new NestedVector(type, array.numElements(), _ -> array, ELEMENTS);
  }

  private SpecializedGetters holder(int row) {
    return requireNonNull(holders.apply(row), "a field of a null struct was read");
  }

  private int ordinal(int row) {
    return field == ELEMENTS ? row : field;
  }

  private InternalRow partsAt(int row) {
    return switch (type) {
      case StructType struct -> holder(row).getStruct(ordinal(row), struct.length());
      case VariantType _ -> parts(holder(row).getVariant(ordinal(row)));
      default -> parts(holder(row).getInterval(ordinal(row)));
    };
  }

  @Override
  public void close() {}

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
    SpecializedGetters holder = holders.apply(row);
    return holder == null || holder.isNullAt(ordinal(row));
  }

  @Override
  public boolean getBoolean(int row) {
    return holder(row).getBoolean(ordinal(row));
  }

  @Override
  public byte getByte(int row) {
    return holder(row).getByte(ordinal(row));
  }

  @Override
  public short getShort(int row) {
    return holder(row).getShort(ordinal(row));
  }

  @Override
  public int getInt(int row) {
    return holder(row).getInt(ordinal(row));
  }

  @Override
  public long getLong(int row) {
    return holder(row).getLong(ordinal(row));
  }

  @Override
  public float getFloat(int row) {
    return holder(row).getFloat(ordinal(row));
  }

  @Override
  public double getDouble(int row) {
    return holder(row).getDouble(ordinal(row));
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    return isNullAt(row) ? null : holder(row).getDecimal(ordinal(row), precision, scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    return isNullAt(row) ? null : holder(row).getUTF8String(ordinal(row));
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    return isNullAt(row) ? null : holder(row).getBinary(ordinal(row));
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    return isNullAt(row) ? null : array(holder(row).getArray(ordinal(row)), (ArrayType) type);
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    return isNullAt(row) ? null : map(holder(row).getMap(ordinal(row)), (MapType) type);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    if (children == null) {
      children = children(this, rows, this::partsAt);
    }
    return children[ordinal];
  }
}
