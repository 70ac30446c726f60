package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import org.jspecify.annotations.Nullable;

/**
 * Values of a fixed width, each in a {@code long} whatever its type, so that an operator needs one
 * loop for all of them. A null row may hold any value.
 */
public final class FlatVector implements Vector {
  private final ValueType type;
  private final int size;
  private final long[] values;
  private final long @Nullable [] high;
  private final long @Nullable [] validity;

  public FlatVector(ValueType type, int size, long[] values, long @Nullable [] validity) {
    this(type, size, values, null, validity);
  }

  /** With the upper halves of {@link ValueType#INT128} values. */
  public FlatVector(
      ValueType type, int size, long[] values, long @Nullable [] high, long @Nullable [] validity) {
    this.type = type;
    this.size = size;
    this.values = values;
    this.high = high;
    this.validity = validity;
  }

  @Override
  public ValueType type() {
    return type;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long @Nullable [] validity() {
    return validity;
  }

  /** The values; of 128-bit ones, the lower halves. */
  public long[] values() {
    return values;
  }

  /** The upper halves, or null where every value fits {@link #values} with its sign. */
  public long @Nullable [] high() {
    return high;
  }

  public long high(int row) {
    return high == null ? values[row] >> 63 : high[row];
  }

  @Override
  public FlatVector flat() {
    return this;
  }

  @Override
  public FlatVector gather(Selection selection) {
    return new FlatVector(
        type,
        selection.count(),
        selection.gather(values),
        high == null ? null : selection.gather(high),
        selection.gatherBits(validity));
  }

  @Override
  public boolean read(int from, int rows, Column into) {
    Bits.copy(validity, from, rows, into.valid());
    if (into.lane() != type.lane()) {
      return true;
    }
    LaneConversions.fill(type, values, from, rows, into);
    if (high != null) {
      for (int row = from; row < from + rows; row++) {
        if (high[row] != values[row] >> 63 && !isNull(row)) {
          return false;
        }
      }
    }
    return true;
  }
}
