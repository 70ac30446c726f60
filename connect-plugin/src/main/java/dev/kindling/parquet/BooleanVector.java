package dev.kindling.parquet;

import dev.kindling.columns.BlockSource;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import org.apache.spark.sql.types.DataTypes;

/** Booleans as a bitmap. */
final class BooleanVector extends DecodedVector implements BlockSource {
  private final long[] values;

  BooleanVector(Validity validity, long[] values) {
    super(DataTypes.BooleanType, validity);
    this.values = values;
  }

  @Override
  public void read(int from, int rows, Column into) {
    validity.read(from, rows, into);
    Validity.copyBlock(values, from, rows, into.bits());
  }

  @Override
  public boolean getBoolean(int row) {
    return Bits.get(values, row);
  }
}
