package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.data.Lane;
import org.jspecify.annotations.Nullable;

/** A kernel's output, as it left the kernel. An accumulator can read its lanes without a copy. */
public final class LaneVector extends LazyVector {
  private final Column column;

  public LaneVector(ValueType type, int size, Column column) {
    super(type, size);
    this.column = column;
  }

  /** Read-only. */
  public Column column() {
    return column;
  }

  @Override
  public long @Nullable [] validity() {
    return Bits.allSet(column.valid(), size()) ? null : column.valid();
  }

  @Override
  protected Vector decode() {
    return new FlatVector(
        type(), size(), LaneConversions.widen(type(), column, size()), validity());
  }

  @Override
  public boolean read(int from, int rows, Column into) {
    Bits.copy(column.valid(), from, rows, into.valid());
    if (into.lane() == column.lane()) {
      if (into.lane() == Lane.BOOL) {
        Bits.copy(column.bits(), from, rows, into.bits());
      } else {
        System.arraycopy(column.values(), from, into.values(), 0, rows);
      }
    }
    return true;
  }
}
