package dev.kindling.bridge;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.vector.BytesVector;
import dev.kindling.kernels.vector.FlatVector;
import dev.kindling.kernels.vector.LazyVector;
import dev.kindling.kernels.vector.Selection;
import dev.kindling.kernels.vector.ValueType;
import dev.kindling.kernels.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** One field of {@link UnsafeRow}s that lie in one array. */
final class FieldVector extends LazyVector {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final int field;
  private final int slotBytes;
  private final int slotOffset;
  private final byte[] data;
  private final int[] starts;

  FieldVector(ColumnType type, int field, int fields, byte[] data, int[] starts, int rows) {
    super(type.valueType(), rows);
    this.field = field;
    this.data = data;
    this.starts = starts;
    slotBytes = type.slotBytes();
    slotOffset = UnsafeRow.calculateBitSetWidthInBytes(fields) + field * Long.BYTES;
  }

  @Override
  protected Vector decode() {
    return pick(starts, size());
  }

  @Override
  public Vector gather(Selection selection) {
    return isLoaded()
        ? load().gather(selection)
        : pick(selection.gather(starts), selection.count());
  }

  private Vector pick(int[] rowStarts, int rows) {
    long[] valid = validity(rowStarts, rows);
    if (slotBytes == 0) {
      BytesVector bytes = ranges(rowStarts, rows, valid);
      return type() == ValueType.INT128 ? DecimalBytes.toInt128(bytes) : bytes;
    }
    int unused = Long.SIZE - slotBytes * Byte.SIZE;
    long[] values = new long[rows];
    for (int row = 0; row < rows; row++) {
      values[row] = (long) LONGS.get(data, rowStarts[row] + slotOffset) << unused >> unused;
    }
    return new FlatVector(type(), rows, values, valid);
  }

  private BytesVector ranges(int[] rowStarts, int rows, long @Nullable [] valid) {
    int[] valueStarts = new int[rows];
    int[] lengths = new int[rows];
    for (int row = 0; row < rows; row++) {
      if (valid == null || Bits.get(valid, row)) {
        long offsetAndSize = (long) LONGS.get(data, rowStarts[row] + slotOffset);
        valueStarts[row] = rowStarts[row] + (int) (offsetAndSize >>> 32);
        lengths[row] = (int) offsetAndSize;
      }
    }
    return new BytesVector(rows, data, valueStarts, lengths, valid);
  }

  private long @Nullable [] validity(int[] rowStarts, int rows) {
    long[] valid = new long[Bits.words(rows)];
    int offset = field >>> 3;
    int bit = field & 7;
    for (int first = 0; first < rows; first += Long.SIZE) {
      long nulls = 0;
      for (int row = first, end = Math.min(rows, first + Long.SIZE); row < end; row++) {
        nulls |= ((data[rowStarts[row] + offset] >> bit) & 1L) << row;
      }
      valid[first >>> 6] = ~nulls;
    }
    return Bits.allSet(valid, rows) ? null : valid;
  }
}
