package dev.kindling.kernels.vector;

import dev.kindling.kernels.data.Bits;
import dev.kindling.kernels.data.Column;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings as ranges of one array. Ranges may overlap and come in any order, so selecting rows
 * moves no bytes. A null row has a range too, which lies within the array and means nothing.
 */
public final class BytesVector implements Vector {
  private final int size;
  private final byte[] data;
  private final int[] starts;
  private final int[] lengths;
  private final long @Nullable [] validity;

  public BytesVector(
      int size, byte[] data, int[] starts, int[] lengths, long @Nullable [] validity) {
    this.size = size;
    this.data = data;
    this.starts = starts;
    this.lengths = lengths;
    this.validity = validity;
  }

  @Override
  public ValueType type() {
    return ValueType.BYTES;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long @Nullable [] validity() {
    return validity;
  }

  public byte[] data() {
    return data;
  }

  public int[] starts() {
    return starts;
  }

  public int[] lengths() {
    return lengths;
  }

  @Override
  public BytesVector bytes() {
    return this;
  }

  @Override
  public BytesVector gather(Selection selection) {
    return new BytesVector(
        selection.count(),
        data,
        selection.gather(starts),
        selection.gather(lengths),
        selection.gatherBits(validity));
  }

  @Override
  public boolean read(int from, int rows, Column into) {
    Bits.copy(validity, from, rows, into.valid());
    return true;
  }
}
