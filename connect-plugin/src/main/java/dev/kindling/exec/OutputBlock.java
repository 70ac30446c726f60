package dev.kindling.exec;

import dev.kindling.columns.Lanes;
import dev.kindling.columns.Unscaled;
import dev.kindling.columns.Values;
import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Block;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.ShortType;
import org.jspecify.annotations.Nullable;

/** One output of the {@link SparkTier}, filled a row at a time. */
final class OutputBlock {
  private final DataType type;
  private final Column lanes;
  private final Object @Nullable [] objects;
  private boolean fits;

  OutputBlock(DataType type) {
    this.type = type;
    lanes = new Column(Objects.requireNonNullElse(Lanes.of(type), Lane.BOOL));
    objects = Lanes.alwaysFits(type) ? null : new Object[Block.ROWS];
  }

  void clear() {
    fits = Lanes.of(type) != null;
  }

  Values values() {
    return new Values(lanes, fits ? null : objects);
  }

  void store(InternalRow computed, int field, int row) {
    boolean isNull = computed.isNullAt(field);
    Bits.set(lanes.valid(), row, !isNull);
    if (isNull) {
      return;
    }
    if (type instanceof DecimalType decimal) {
      Decimal value = computed.getDecimal(field, decimal.precision(), decimal.scale());
      fits &= Unscaled.store(value, decimal.scale(), lanes.longs(), row);
      if (objects != null) {
        objects[row] = value;
      }
    } else if (objects != null) {
      // Generated code has copied it.
      objects[row] = computed.getUTF8String(field);
    } else {
      switch (lanes.lane()) {
        case BOOL -> Bits.set(lanes.bits(), row, computed.getBoolean(field));
        case INT -> lanes.ints()[row] = intAt(computed, field);
        case LONG -> lanes.longs()[row] = computed.getLong(field);
        case DOUBLE ->
            lanes.doubles()[row] =
                type instanceof FloatType ? computed.getFloat(field) : computed.getDouble(field);
      }
    }
  }

  private int intAt(InternalRow computed, int field) {
    if (type instanceof ByteType) {
      return computed.getByte(field);
    }
    return type instanceof ShortType ? computed.getShort(field) : computed.getInt(field);
  }
}
