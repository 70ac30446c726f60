package dev.kindling.columns;

import dev.kindling.kernels.data.Bits;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The selected rows of a block of {@link Values#objects}. */
public final class ObjectVector extends FlatVector {
  private final Object[] objects;
  private final long[] valid;
  private final Selection selection;

  public ObjectVector(DataType type, Object[] objects, long[] valid, Selection selection) {
    super(type);
    this.objects = objects;
    this.valid = valid;
    this.selection = selection;
  }

  @Override
  protected int rows() {
    return selection.count();
  }

  @Override
  public boolean isNullAt(int row) {
    return !Bits.get(valid, selection.rows[row]);
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    return isNullAt(row) ? null : (Decimal) objects[selection.rows[row]];
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    return isNullAt(row) ? null : (UTF8String) objects[selection.rows[row]];
  }
}
