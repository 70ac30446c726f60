package dev.kindling.columns;

import dev.kindling.kernels.data.Column;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.BinaryView;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The selected rows of another vector, of any type, without a copy. */
public final class SelectedVector extends ColumnVector implements Dictionaries.View {
  final Selection selection;
  private final Map<Integer, SelectedVector> children = new HashMap<>();
  final ColumnVector source;

  public SelectedVector(ColumnVector source, Selection selection) {
    super(source.dataType());
    this.source = source;
    this.selection = selection;
  }

  @Override
  public @Nullable Object readIds(Column into) {
    Object dictionary = Dictionaries.readIds(source, selection.from, selection.blockRows, into);
    if (dictionary != null) {
      selection.compact(into);
    }
    return dictionary;
  }

  /** It may be true when none of the nulls is selected; readers then only test each row. */
  @Override
  public boolean hasNull() {
    return source.hasNull();
  }

  @Override
  public int numNulls() {
    return (int) IntStream.range(0, selection.count()).filter(this::isNullAt).count();
  }

  @Override
  public boolean isNullAt(int row) {
    return source.isNullAt(selection.inBatch(row));
  }

  @Override
  public boolean getBoolean(int row) {
    return source.getBoolean(selection.inBatch(row));
  }

  @Override
  public byte getByte(int row) {
    return source.getByte(selection.inBatch(row));
  }

  @Override
  public short getShort(int row) {
    return source.getShort(selection.inBatch(row));
  }

  @Override
  public int getInt(int row) {
    return source.getInt(selection.inBatch(row));
  }

  @Override
  public long getLong(int row) {
    return source.getLong(selection.inBatch(row));
  }

  @Override
  public float getFloat(int row) {
    return source.getFloat(selection.inBatch(row));
  }

  @Override
  public double getDouble(int row) {
    return source.getDouble(selection.inBatch(row));
  }

  @Override
  public ColumnarArray getArray(int row) {
    return source.getArray(selection.inBatch(row));
  }

  @Override
  public ColumnarMap getMap(int row) {
    return source.getMap(selection.inBatch(row));
  }

  @Override
  public Decimal getDecimal(int row, int precision, int scale) {
    return source.getDecimal(selection.inBatch(row), precision, scale);
  }

  @Override
  public UTF8String getUTF8String(int row) {
    return source.getUTF8String(selection.inBatch(row));
  }

  @Override
  public byte[] getBinary(int row) {
    return source.getBinary(selection.inBatch(row));
  }

  @Override
  public BinaryView getBinaryView(int row) {
    return source.getBinaryView(selection.inBatch(row));
  }

  @Override
  public CalendarInterval getInterval(int row) {
    return source.getInterval(selection.inBatch(row));
  }

  /** Spark reads a struct's or a variant's children at the parent's own row number. */
  @Override
  public ColumnVector getChild(int ordinal) {
    return children.computeIfAbsent(
        ordinal, _ -> new SelectedVector(source.getChild(ordinal), selection));
  }

  @Override
  public void close() {}
}
